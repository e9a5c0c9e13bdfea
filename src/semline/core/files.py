"""Writes that either finish or leave the old file in place, and text as people save it."""

import hashlib
import json
import os
import shutil
import stat
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError, cause_of

StrPath = str | os.PathLike[str]
_COPYFILE_XATTR = 4  # a flag of copyfile(3) on macOS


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


def overriding_read_only(action: Callable[[], object], path: Path) -> None:
    """Windows refuses to replace or remove a read-only file, such as a protected photo's copy."""
    try:
        action()
    except PermissionError:
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
        action()


def restrict(target: Path, sources: Iterable[StrPath]) -> None:
    """Close a file to all who cannot read one of the files that it shows."""
    with suppress(OSError):  # some disks have no modes
        status = target.stat()
        mode = stat.S_IMODE(status.st_mode)
        for source in map(os.stat, filter(os.path.exists, sources)):
            group_reads = stat.S_IRGRP if source.st_gid == status.st_gid else stat.S_IROTH
            if not source.st_mode & group_reads:
                mode &= ~stat.S_IRWXG
            if not source.st_mode & stat.S_IROTH:
                mode &= ~stat.S_IRWXO
        if mode != stat.S_IMODE(status.st_mode):
            target.chmod(mode)


def copy_attributes(source: str | Path, target: Path) -> None:
    """The file's dates, mode and extended attributes, as far as the target's disk has them."""
    if sys.platform == "darwin":  # where Python copies no extended attributes, so no Finder tags
        import ctypes

        libc = ctypes.CDLL(None)
        libc.copyfile(os.fsencode(source), os.fsencode(target), None, _COPYFILE_XATTR)
    with suppress(OSError):
        shutil.copystat(source, target)
    if hasattr(os, "chflags"):
        with suppress(OSError):  # exFAT and SMB volumes have no flags
            os.chflags(target, 0)  # a photo that the camera locked could not be moved into place
    restrict(target, [source])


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
