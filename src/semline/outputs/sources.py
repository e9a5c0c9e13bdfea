"""Know a photo by its picture: moved or retagged it is the same, and a namesake is a stranger."""

import hashlib
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from semline.core import files
from semline.core.errors import SemlineError, attempt, cause_of
from semline.outputs.ledger import Ledger
from semline.photos.listing import Photo

_DIGITS = 32
_TAGS_WITHIN = 2**16  # bytes from either end of a file


def digest_of(path: str | Path) -> str:
    return files.digest(path)[:_DIGITS]


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:_DIGITS]


@dataclass(frozen=True, slots=True)
class SourcePhoto:
    photo: Photo
    digest: str  # of the whole file
    key: str  # owns the photo's outputs in the ledger, without telling where the photo is kept
    identity: str = ""  # of the picture alone, whatever its path and tags


def _change_mark(path: Path, status: os.stat_result) -> object:
    """Tells of an edit that kept the size and the date. No program can set a ctime back, but
    on Windows that is the time of creation, so there both ends of the file stand in for it."""
    if sys.platform != "win32":
        return status.st_ctime_ns
    with path.open("rb") as file:
        head = file.read(_TAGS_WITHIN)
        file.seek(max(len(head), status.st_size - _TAGS_WITHIN))
        return hashlib.sha256(head + file.read()).hexdigest()[:_DIGITS]


def _stamp(path: Path) -> str:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise SemlineError(f"{path}: not a file")
    return (
        f"read:{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{_change_mark(path, status)}"
    )


def remember_digest(ledger: Ledger, path: Path, digest: str) -> None:
    ledger.put(_stamp(path), digest)


def cached_digest(ledger: Ledger, path: str | Path) -> str:
    """Reads the file only if it was touched since."""
    try:
        stamp = _stamp(Path(path))
        digest: str = ledger.get(stamp) or digest_of(path)
    except OSError as error:
        raise SemlineError(f"{path}: {cause_of(error)}") from error
    ledger.put(stamp, digest)
    return digest


def cached_identity(ledger: Ledger, path: str | Path, digest: str) -> str:
    """A file whose picture cannot be told from its tags is known by all its bytes."""
    identity: str | None = ledger.get(f"picture:{digest}")
    if identity is None:
        from semline.outputs.pictures import picture_digest  # a rerun loads no image library

        identity = (picture_digest(Path(path)) or digest)[:_DIGITS]
        ledger.put(f"picture:{digest}", identity)
    return identity


def _choose_key(ledger: Ledger, photo: Photo, digest: str, identity: str, taken: set[str]) -> str:
    """A key is made from the bytes that a photo first had, and then follows its picture.

    Copies of one name, from different folders, get a key each.
    """
    row = f"keys:{key_of(identity, photo.relative)}"
    earlier: list[str] = ledger.get(row) or []
    key = next(k for twin in count() if (k := key_of(digest, photo.relative, twin)) not in taken)
    if key not in earlier:
        key = next((k for k in earlier if k not in taken), key)
    if key not in earlier:
        ledger.put(row, [*earlier, key])
    return key


def identify(ledger: Ledger, photos: Iterable[Photo]) -> Iterator[SourcePhoto | SemlineError]:
    """Each photo with its identity, or why it cannot be read."""
    keys: dict[tuple[str, str], str] = {}  # so that a photo that is named twice is one photo
    taken: set[str] = set()

    def identify_one(photo: Photo) -> SourcePhoto:
        photo.check()
        digest = cached_digest(ledger, photo.path)
        identity = cached_identity(ledger, photo.path, digest)
        place = os.path.normpath(Path(photo.path).absolute()), photo.relative
        if place not in keys:
            keys[place] = _choose_key(ledger, photo, digest, identity, taken)
            taken.add(keys[place])
        return SourcePhoto(photo, digest, keys[place], identity)

    return map(attempt(identify_one), photos)
