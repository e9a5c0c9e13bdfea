"""Writes that either finish or leave the old file in place, and text as people save it."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError, cause_of

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` if the block succeeds."""
    scratch = path.with_name(f".semline-{uuid.uuid4().hex[:12]}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            os.replace(scratch, path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise SemlineError(f"{path}: cannot write: {cause_of(error)}") from error


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2) + "\n")


def copy_attributes(source: str | Path, target: Path) -> None:
    """The file's dates, mode and extended attributes, as far as the target's disk has them."""
    with suppress(PermissionError):
        shutil.copystat(source, target)
    if hasattr(os, "chflags"):  # a photo that the camera locked could not be moved into place
        os.chflags(target, 0)


def digest(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise SemlineError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise SemlineError(f"{path}: {cause_of(error)}") from error


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise SemlineError(f"{path}, row {error.lineno}: not JSON: {error.msg}") from error
