"""Say exactly what a result was made from: its code, commit, settings and input files."""

import ast
import hashlib
import json
import os
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import semline
from semline.core.files import digest
from semline.training.config.schema import Config

_SOURCE = Path(semline.__file__).parents[1]
_RECIPE_FILES = ("src", "conf", "pipelines", "dvc.yaml", "params.yaml", ":!*.lock")


def _imported_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from _imported_names(child)


def imported_files(module: str) -> set[Path]:
    """The source files of ours that a module imports, directly or not, with its own."""
    files: set[Path] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name.partition(".")[0] == "semline":
            waiting.append(name.rpartition(".")[0])
            stem = _SOURCE.joinpath(*name.split("."))
            for file in {stem.with_suffix(".py"), stem / "__init__.py"} - files:
                if file.is_file():
                    files.add(file)
                    waiting += _imported_names(ast.parse(file.read_bytes()))
    return files


def digest_of(values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def fingerprint(stage: str, config: Config, inputs: Mapping[str, str]) -> str:
    """Names a training: the same code and settings on the same `inputs`, on whatever hardware."""
    code = sorted(map(digest, imported_files(stage)))
    return digest_of([code, config.recipe(), inputs])[:12]


def project_root() -> Path:
    # A queued DVC experiment runs in a temporary copy, and DVC names the real checkout.
    return Path(os.environ.get("DVC_ROOT", ".")).resolve()


def _git(folder: Path, *arguments: str) -> str:
    command = ["git", "-C", str(folder), "-c", "core.quotePath=false", *arguments]
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    except OSError:  # there is no git
        return ""


def code_state() -> dict[str, str]:
    """The commit, and the patch that turns it into the code and recipes as they are now."""
    is_checkout = _git(_SOURCE, "ls-files", "semline/__init__.py")
    folder = _SOURCE.parent if is_checkout else Path.cwd()
    state = {"version": semline.__version__}
    if not (commit := _git(folder, "rev-parse", "--quiet", "--verify", "HEAD").strip()):
        return state | {"commit": "none"}
    diff = ("diff", "--no-color", "--no-ext-diff")
    changes = _git(folder, *diff, "HEAD", "--", *_RECIPE_FILES)
    untracked = _git(folder, "ls-files", "--others", "--exclude-standard", "--", *_RECIPE_FILES)
    for file in untracked.splitlines():
        if file.endswith((".py", ".yaml")):
            changes += _git(folder, *diff, "--no-index", os.devnull, file)
    return state | {"commit": commit} | ({"changes": changes} if changes else {})
