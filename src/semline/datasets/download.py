"""Fetch an archive and unpack it."""

import os
import shutil
import tarfile
import urllib.request
import zipfile
from collections.abc import Callable, Sequence
from http.client import HTTPException
from pathlib import Path

from tqdm import tqdm

from semline.core.errors import SemlineError, cause_of, needs_extra

_7Z_MARK = b"7z\xbc\xaf\x27\x1c"  # read here, as the base install has no py7zr to ask
_TIMEOUT = 60  # seconds without a byte


def _unpack_7z(archive: Path, folder: Path) -> None:
    with needs_extra("train", "unpacking a 7z archive"):
        import py7zr
    try:
        with py7zr.SevenZipFile(archive) as packed:
            packed.extractall(folder)
    except py7zr.exceptions.ArchiveError as error:
        raise OSError("the answer is not an archive, or a damaged one") from error


def _unpack_tar(archive: Path, folder: Path) -> None:
    """Only plain files, and only into `folder`. tarfile's own filters need Python 3.11.4."""
    with tarfile.open(archive) as packed:
        for member in packed:
            target = (folder / member.name).resolve()
            if not target.is_relative_to(folder.resolve()):
                raise OSError(f"the archive reaches outside its folder with {member.name}")
            if member.isfile() and (content := packed.extractfile(member)):
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    shutil.copyfileobj(content, file)


def download_archive(url: str, folder: Path) -> None:
    """Unpack a zip, 7z or tar archive into `folder`, which is scratch space."""
    folder.mkdir(parents=True)
    archive = folder / "download"
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT) as response, archive.open("wb") as file:
            size = int(response.headers.get("Content-Length", 0))
            with tqdm.wrapattr(file, "write", size or None, desc=url.rsplit("/", 1)[-1]) as counted:
                shutil.copyfileobj(response, counted)
        if archive.stat().st_size < size:
            raise SemlineError(f"{url}: the download stopped early")
        with archive.open("rb") as stored:
            is_7z = stored.read(len(_7Z_MARK)) == _7Z_MARK
        if is_7z:
            _unpack_7z(archive, folder)
        elif zipfile.is_zipfile(archive):
            shutil.unpack_archive(archive, folder, "zip")
        elif tarfile.is_tarfile(archive):
            _unpack_tar(archive, folder)
        else:
            raise SemlineError(f"{url}: the answer is not an archive")
    except (
        OSError,
        EOFError,
        HTTPException,
        zipfile.BadZipFile,
        tarfile.TarError,
    ) as error:
        raise SemlineError(f"{url}: {cause_of(error)}") from error
    archive.unlink()


def download_first(
    name: str, urls: Sequence[str], scratch: Path, holds_it: Callable[[Path], object], advice: str
) -> Path:
    """The folder that `holds_it` accepts, from the first of the archives that has one."""
    failures = []
    for number, url in enumerate(urls):
        try:
            download_archive(url, scratch / str(number))
            for parent, _, _ in os.walk(scratch / str(number)):
                if holds_it(Path(parent)):
                    return Path(parent)
            raise SemlineError(f"{url}: the archive does not hold {name}")
        except SemlineError as error:
            failures.append(f"  {error}\n")
    raise SemlineError(f"cannot get {name}.\n{''.join(failures)}{advice}")
