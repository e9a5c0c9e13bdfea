"""Name outputs so that none lands on an original, on a user's file, or on another photo's output.

A hidden ledger in the output folder says which photo each name was given to. Only that photo's
later outputs may replace it.
"""

import hashlib
import itertools
import os
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

from semline.base.errors import SemlineError
from semline.base.files import read_json, write_json
from semline.images.listing import Photo

STATE_FOLDER = ".semline"


def _key(name: str) -> str:
    """A name as a file system that ignores case sees it."""
    return unicodedata.normalize("NFC", name).casefold()


def identity_of(photo: Photo, purpose: str) -> str:
    """Stands for a photo in the output folder's records, without telling where it is kept."""
    return hashlib.sha256(purpose.encode() + os.fsencode(Path(photo.path).resolve())).hexdigest()[
        :20
    ]


def assign_outputs(
    out: Path,
    photos: Sequence[Photo],
    purpose: str,
    suffixes_of: Callable[[Photo], Sequence[str]],
    *,
    dry_run: bool = False,
) -> list[str]:
    """For each photo, a path in `out` that is free with each of its suffixes: STEM, or STEM-2..."""
    if out.exists() and not out.is_dir():
        raise SemlineError(f"{out}: is a file, not a folder")
    ledger = out / STATE_FOLDER / "outputs.json"
    owners: dict[str, str] = read_json(ledger) if ledger.exists() else {}
    stems = []
    for photo in photos:
        natural, owner = PurePosixPath(photo.relative).with_suffix(""), identity_of(photo, purpose)
        if (out / natural).parent.resolve() == Path(photo.path).parent.resolve():
            raise SemlineError(f"{out}: holds the original {photo.path}; choose another folder")
        for copy in itertools.count(1):
            stem = f"{natural}-{copy}" if copy > 1 else str(natural)
            names = [stem + suffix for suffix in suffixes_of(photo)]
            if all(
                owners[_key(name)] == owner
                if _key(name) in owners
                else not os.path.lexists(out / name)
                for name in names
            ):
                break
        owners.update(dict.fromkeys(map(_key, names), owner))
        stems.append(str(out / stem))
    if not dry_run:
        write_json(ledger, owners)
    return stems
