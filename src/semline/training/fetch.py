"""Put a checked data set in `data/NAME`: from SEMLINE_DATA, a download, or a generator."""

import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

from semline.core.errors import SemlineError, cause_of
from semline.core.parallel import default_threads, ordered_map
from semline.datasets.download import download_first
from semline.datasets.layouts import check_record, is_published_layout, read_splits
from semline.datasets.local import local_copy
from semline.datasets.photo_sets import PHOTO_SETS
from semline.datasets.synthetic import write_scenes
from semline.photos.listing import images_in
from semline.photos.reading import read_picture
from semline.training.config.composing import compose_config
from semline.training.config.sections import Data

_SYNTHETIC_SCENES = 240


def _check(data: Data, root: Path) -> None:
    """A download has no checksum to match, so decode every image and parse every label."""
    name = data.name
    if data.unlabelled or name in PHOTO_SETS:
        splits = [images_in(root)] if data.unlabelled else PHOTO_SETS[name](root).values()
        photos = [path for split in splits for path in split]
        checked = ordered_map(lambda path: read_picture(path, 32).width, photos, default_threads())
        count = len(list(checked))
    else:
        records = [record for split in read_splits(root).values() for record in split]
        count = len(list(ordered_map(partial(check_record, root), records, default_threads())))
    if not count:
        raise SemlineError(f"{root}: holds no image of {name}")


def _download(data: Data, scratch: Path) -> Path:
    def holds_it(folder: Path) -> bool:
        if recognised := bool(PHOTO_SETS.get(data.name, is_published_layout)(folder)):
            _check(data, folder)
        return recognised

    advice = f"Put a copy in FOLDER/{data.name} and set SEMLINE_DATA=FOLDER."
    return download_first(f"the data set {data.name}", data.urls, scratch, holds_it, advice)


def fetch_data(data: Data) -> None:
    target = Path("data", data.name)
    local = None if data.synthetic else local_copy(data.name)
    if target.is_dir() and not (local or data.synthetic):  # a change of code downloads nothing
        return _check(data, target)
    try:
        target.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fetch-", dir=target.parent) as name:
            scratch = Path(name)
            root = scratch / data.name
            if data.synthetic:
                write_scenes(root, _SYNTHETIC_SCENES)
            elif local:
                _check(data, local)
                shutil.copytree(local, root, copy_function=shutil.copyfile)
                for folder, _, _ in os.walk(root):  # the copy of a read-only source is ours
                    Path(folder).chmod(0o755)
            else:
                root = _download(data, scratch)
            if target.exists():
                target.rename(scratch / "replaced")
            root.rename(target)
    except OSError as error:
        raise SemlineError(f"{error.filename or target}: {cause_of(error)}") from error


def fetch(name: str) -> None:
    fetch_data(compose_config([f"data={name}"]).data)
