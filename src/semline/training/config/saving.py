"""Check a config's values, and keep it in a run's `config.yaml`."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from semline.core.errors import SemlineError, check_choice
from semline.core.files import read_text, write_text
from semline.training.config.schema import TASKS, Config

_UNREAD = ("extra_forbidden", "unexpected_keyword_argument", "none_required")


def flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def own_modules(config: Config) -> dict[str, Path]:
    """By `_target_`, the user's source files in the working folder that a training runs."""
    files = {}
    for target in re.findall(r'"_target_": "([\w.]+)"', json.dumps(config.recipe())):
        files[target] = Path(target.rpartition(".")[0].replace(".", "/") + ".py")
    return {target: file for target, file in files.items() if file.is_file()}


def checked(values: dict[str, Any]) -> Config:
    """The config with its types. Raises SemlineError with each key that is wrong."""
    task = values.get("task", "")
    check_choice("task", task, TASKS)
    try:
        return TASKS[task].model_validate(values)
    except ValidationError as error:
        problems: dict[str, list[str]] = {}
        for problem in error.errors():
            key = ".".join(map(str, problem["loc"][:2])) or task
            cause = (
                "this model has no such setting" if problem["type"] in _UNREAD else problem["msg"]
            )
            problems.setdefault(key, []).append(cause.removeprefix("Value error, "))
        raise SemlineError(
            "; ".join(f"{key}: {', or '.join(causes)}" for key, causes in problems.items())
        ) from error


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        values = yaml.safe_load(read_text(path))
    except yaml.YAMLError as error:
        raise SemlineError(f"{path}: not YAML: {error}") from error
    if not isinstance(values, dict):
        raise SemlineError(f"{path}: holds no settings")
    return values


def save_config(path: Path, config: Config) -> None:
    write_text(path, yaml.safe_dump(config.model_dump(mode="json"), sort_keys=False))


def load_config(path: Path) -> Config:
    return checked(read_yaml(path))
