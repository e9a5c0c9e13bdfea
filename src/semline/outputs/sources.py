"""Know a photo by its bytes, so that moving it changes nothing and a namesake is a stranger."""

import hashlib
import os
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from semline.core import files
from semline.core.errors import SemlineError, cause_of
from semline.outputs.ledger import Ledger
from semline.photos.listing import Photo

_DIGITS = 32


def digest_of(path: str | Path) -> str:
    return files.digest(path)[:_DIGITS]


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:_DIGITS]


@dataclass(frozen=True, slots=True)
class Known:
    photo: Photo
    digest: str
    key: str  # stands for the photo in the ledger, without telling where it is kept


def cached_digest(ledger: Ledger, path: str | Path) -> str:
    """Reads the file only if it was touched since. No program can set a file's ctime back."""
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            raise SemlineError(f"{path}: not a file")
        stamp = f"read:{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        digest: str = ledger.get(stamp) or digest_of(path)
    except OSError as error:
        raise SemlineError(f"{path}: {cause_of(error)}") from error
    ledger.put(stamp, digest)
    return digest


def identify(ledger: Ledger, photos: Iterable[Photo]) -> Iterator[Known | SemlineError]:
    """Each photo with its identity, or why it cannot be read."""
    # Identical files of one name, from different folders, still get an output each.
    twins: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for photo in photos:
        try:
            photo.check()
            digest = cached_digest(ledger, photo.path)
        except SemlineError as error:
            yield error
            continue
        seen = twins[digest, photo.relative]
        twin = seen.setdefault(os.path.normpath(Path(photo.path).absolute()), len(seen))
        yield Known(photo, digest, key_of(digest, photo.relative, twin))
