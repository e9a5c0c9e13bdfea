"""Users' own poolings and backbones. A model file names them, but never gets one imported."""

import importlib
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from torch import nn

from semline.core.errors import SemlineError

Part = TypeVar("Part", bound=nn.Module)


def import_plugins(targets: Iterable[str]) -> dict[str, Path]:
    """Import the modules of classes that the user's own config names, and return their files."""
    files = {}
    for target in targets:
        if str(Path.cwd()) not in sys.path:  # as it would be for a script of the user's
            sys.path.append(str(Path.cwd()))
        try:
            module = importlib.import_module(target.rpartition(".")[0])
        except (ImportError, ValueError) as error:
            raise SemlineError(f"_target_: cannot import {target}: {error}") from error
        if file := getattr(module, "__file__", None):  # a notebook has none
            files[target] = Path(file)
    return files


def build_part(target: str, base: type[Part], **arguments: Any) -> Part:
    """Only a subclass of `base` in a module that is already imported is ever called."""
    module, _, name = target.rpartition(".")
    if module not in sys.modules:
        raise SemlineError(
            f"the model is built from {target}, and a model file runs no code; "
            f"import {module} first, or use the run's model.onnx"
        )
    found = vars(sys.modules[module]).get(name)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise SemlineError(f"{target}: is not a subclass of {base.__module__}.{base.__name__}")
    try:
        return found(**arguments)
    except TypeError as error:
        raise SemlineError(f"{target}: {error}") from error
