"""Fetch an archive and unpack it."""

import shutil
import tarfile
import urllib.request
import zipfile
from http.client import HTTPException
from pathlib import Path

import py7zr
from tqdm import tqdm

from semline.errors import SemlineError, cause_of

_TIMEOUT = 60  # seconds without a byte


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
        if py7zr.is_7zfile(archive):
            with py7zr.SevenZipFile(archive) as packed:
                packed.extractall(folder)
        elif zipfile.is_zipfile(archive):
            shutil.unpack_archive(archive, folder, "zip")
        elif tarfile.is_tarfile(archive):
            shutil.unpack_archive(archive, folder, "tar", filter="data")
        else:
            raise SemlineError(f"{url}: the answer is not an archive")
    except (
        OSError,
        EOFError,
        HTTPException,
        zipfile.BadZipFile,
        tarfile.TarError,
        py7zr.exceptions.ArchiveError,
    ) as error:
        raise SemlineError(f"{url}: {cause_of(error)}") from error
    archive.unlink()
