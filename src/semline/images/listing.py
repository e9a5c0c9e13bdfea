"""Turn the files and folders that a user names into a list of photos."""

import os
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from pathlib import Path

from semline.base.errors import SemlineError, cause_of

IMAGE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif", ".jpe", ".jpeg", ".jpg"}
    | {".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)


@dataclass(frozen=True, slots=True)
class Photo:
    path: str
    relative: str  # below the folder that was named, or the bare name of a file that was


def images_in(
    folder: Path, skip: Path | None = None, suffixes: Set[str] = IMAGE_SUFFIXES
) -> Iterator[Path]:
    """Image files at any depth, sorted. Hidden entries and the folder `skip` are passed over."""

    def refuse(error: OSError) -> None:
        raise SemlineError(f"{error.filename}: {cause_of(error)}")

    skipped = skip.resolve() if skip else None
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(
            name for name in folders if name[0] != "." and Path(parent, name).resolve() != skipped
        )
        for name in sorted(names):
            if name[0] != "." and Path(name).suffix.lower() in suffixes:
                yield Path(parent, name)


def list_photos(
    paths: Iterable[str | os.PathLike[str]],
    skip: Path | None = None,
    suffixes: Set[str] = IMAGE_SUFFIXES,
) -> list[Photo]:
    """A named file is listed whatever it is, so that reading it says what is wrong with it."""
    photos = []
    for path in map(Path, paths):
        if path.is_dir():
            found = images_in(path, skip, suffixes)
            photos += [Photo(str(image), image.relative_to(path).as_posix()) for image in found]
        else:
            photos.append(Photo(str(path), path.name))
    return photos
