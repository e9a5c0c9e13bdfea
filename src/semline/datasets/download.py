"""Fetch an archive and unpack it."""

import os
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from semline.core.errors import SemlineError, cause_of, needs_extra

_7Z_MARK = b"7z\xbc\xaf\x27\x1c"  # read here, as the base install has no py7zr to ask
_TIMEOUT = 60  # seconds without a byte


def _download(url: str, archive: Path) -> None:
    import pooch  # slow to import, and most commands download nothing
    import requests

    download = pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=_TIMEOUT)
    try:
        download(url, archive, pooch=None)
    except requests.exceptions.ChunkedEncodingError as error:
        raise OSError("the download stopped early") from error
    except requests.ConnectionError as error:
        cause = error.__context__ or error
        while cause.__cause__:  # the socket's own error is the one that a person can read
            cause = cause.__cause__
        raise OSError(cause_of(cause)) from error


def _unpack_7z(archive: Path, folder: Path) -> None:
    with needs_extra("train", "unpacking a 7z archive"):
        import py7zr
    try:
        with py7zr.SevenZipFile(archive) as packed:
            packed.extractall(folder)
    except py7zr.exceptions.ArchiveError as error:
        raise OSError("the answer is not an archive, or a damaged one") from error


def _unpack_tar(archive: Path, folder: Path) -> None:
    """Only plain files, and only into `folder`, which `pooch.Untar` ensures from Python 3.12."""
    with tarfile.open(archive) as packed:
        for member in packed:
            target = (folder / member.name).resolve()
            if not target.is_relative_to(folder.resolve()):
                raise OSError(f"the archive reaches outside its folder with {member.name}")
            if member.isfile() and (content := packed.extractfile(member)):
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    shutil.copyfileobj(content, file)


def _unpack(archive: Path, folder: Path) -> None:
    """By its content, since a dead link often answers with a page under the archive's name."""
    with archive.open("rb") as stored:
        is_7z = stored.read(len(_7Z_MARK)) == _7Z_MARK
    if is_7z:
        _unpack_7z(archive, folder)
    elif zipfile.is_zipfile(archive):
        shutil.unpack_archive(archive, folder, "zip")
    elif tarfile.is_tarfile(archive):
        _unpack_tar(archive, folder)
    else:
        raise OSError("the answer is not an archive")


def download_first(
    name: str, urls: Sequence[str], scratch: Path, holds_it: Callable[[Path], object], advice: str
) -> Path:
    """The folder that `holds_it` accepts, from the first of the archives that has one."""
    failures = []
    for number, url in enumerate(urls):
        folder = scratch / str(number)
        archive = folder.with_suffix(".download")
        try:
            folder.mkdir(parents=True)
            _download(url, archive)
            _unpack(archive, folder)
            archive.unlink()
            for parent, _, _ in os.walk(folder):
                if holds_it(Path(parent)):
                    return Path(parent)
            raise SemlineError(f"the archive does not hold {name}")
        except (SemlineError, OSError, EOFError, zipfile.BadZipFile, tarfile.TarError) as error:
            failures.append(f"  {url}: {cause_of(error)}\n")
    raise SemlineError(f"cannot get {name}.\n{''.join(failures)}{advice}")
