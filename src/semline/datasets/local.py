"""Data sets that the user already has, in the folder named by SEMLINE_DATA."""

import os
from pathlib import Path

from semline.core.errors import SemlineError


def local_copy(name: str) -> Path | None:
    """The folder for a data set in SEMLINE_DATA, if there is one."""
    if not (named := os.environ.get("SEMLINE_DATA")):
        return None
    # A relative path means what it meant where the user typed it, also in a queued experiment.
    folder = os.environ.get("DVC_ROOT", "") / Path(named).expanduser()
    if not folder.is_dir():
        raise SemlineError(f"SEMLINE_DATA: {named} is not a folder")
    return folder / name if (folder / name).is_dir() else None
