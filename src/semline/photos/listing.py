"""Turn the files and folders that a user names into a list of photos."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from semline.core.errors import SemlineError, cause_of

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
IMAGE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif", ".jpe", ".jpeg", ".jpg"}
    | {".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)
RAW_SUFFIXES = frozenset(
    {".3fr", ".ari", ".arq", ".arw", ".bay", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf"}
    | {".fff", ".gpr", ".iiq", ".k25", ".kdc", ".mef", ".mos", ".mrw", ".nef", ".nrw", ".orf"}
    | {".ori", ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".x3f"}
)
# Thumbnails, snapshots and deleted files, as NAS boxes and operating systems keep them.
_SERVICE_FOLDERS = frozenset(
    {"@eadir", "#recycle", "#snapshot", "@sharesnap", "@tmp"}  # Synology
    | {"@recycle", "@recently-snapshot", "@transcode", "@__thumb", "~snapshot"}  # QNAP, NetApp
    | {"$recycle.bin", "recycler", "system volume information"}
    | {"__macosx", "network trash folder", "lost+found"}
)
Skip: TypeAlias = Callable[[Path], bool] | None


@dataclass(frozen=True, slots=True)
class Photo:
    path: str
    relative: str  # below the folder that was named, or the bare name of a file that was
    problem: str | None = None  # for a folder or link that may hide photos

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.relative).suffix

    @property
    def stem(self) -> str:
        return self.relative.removesuffix(self.suffix)

    def check(self) -> None:
        if self.problem:
            raise SemlineError(f"{self.path}: {self.problem}")


def folded(name: str) -> str:
    """A name as a file system that ignores case sees it."""
    return unicodedata.normalize("NFC", name).casefold()


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SERVICE_FOLDERS


def as_paths(paths: Paths) -> list[Path]:
    """One path is one path, not a string of letters."""
    try:
        return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    except TypeError as error:
        raise SemlineError(f"expected a path or paths, not {type(paths).__name__}") from error


def walk(root: Path, skip: Skip = None) -> Iterator[Photo]:
    """Every file at any depth, sorted, through links too, and what could not be searched.

    Hidden entries are passed over, and so are folders for whose real path `skip` is true.
    """
    pending: list[tuple[Path, str, tuple[Path, ...]]] = [(root, "", ())]
    while pending:
        folder, prefix, above = pending.pop()
        real = Path(os.path.realpath(folder))
        if above and skip and skip(real):
            continue
        if any(parent.is_relative_to(real) for parent in above):
            yield Photo(str(folder), prefix, "links back to a folder above it, so is not followed")
            continue
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield Photo(str(folder), prefix, cause_of(error))
            continue
        below = []
        for entry in (entry for entry in entries if not is_hidden(entry.name)):
            path, relative = folder / entry.name, prefix + entry.name
            try:
                if entry.is_symlink():
                    entry.stat()
                if entry.is_dir():
                    below.append((path, f"{relative}/", (*above, real)))
                else:
                    yield Photo(str(path), relative, None if entry.is_file() else "not a file")
            except OSError as error:
                yield Photo(str(path), relative, cause_of(error))
        pending += reversed(below)


def is_wanted(photo: Photo, suffixes: Set[str]) -> bool:
    might_be_a_folder = photo.relative.endswith("/") or not photo.suffix
    return photo.suffix.lower() in suffixes or bool(photo.problem and might_be_a_folder)


def images_in(folder: Path) -> Iterator[Path]:
    """The images of a data set, which is of no use with a part missing."""
    for photo in walk(folder):
        if is_wanted(photo, IMAGE_SUFFIXES):
            photo.check()
            yield Path(photo.path)


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112  (pathlib's raises on a name that is too long)


def list_photos(
    paths: Paths, skip: Skip = None, suffixes: Set[str] = IMAGE_SUFFIXES
) -> list[Photo]:
    """A named file is listed whatever it is, so that reading it says what is wrong with it."""
    photos = []
    for path in as_paths(paths):
        if is_folder(path):
            photos += [photo for photo in walk(path, skip) if is_wanted(photo, suffixes)]
        else:
            photos.append(Photo(str(path), path.name))
    return photos
