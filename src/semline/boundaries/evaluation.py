"""Score a folder of boundary maps against a data set."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.parallel import default_threads
from semline.datasets.layouts import choose_split
from semline.datasets.segmentations import Segmented, outlines, read_segmented
from semline.metrics.boundaries import count_image, scores
from semline.outputs.folder import read_ledger
from semline.outputs.ledger import Ledger
from semline.outputs.sources import digest_of
from semline.photos.listing import images_in
from semline.photos.reading import picture_size, read_picture

_MOST_THRESHOLDS = 255  # a map has no more levels
_LONGEST_SIDE = 1024  # larger labels are scored at this size, as the tolerance grows with them
_MAPS_A_PROCESS = 4  # fewer are done sooner than a process starts


def _recorded_maps(folder: Path, ledger: Ledger) -> dict[str, list[tuple[str, str, Path]]]:
    """What `semline boundaries` wrote for photos of each name, oldest first: the stem that it
    wanted, the photo's digest and the map. STEM.png may be a stale map, and STEM-2.png the new."""
    maps: dict[str, list[tuple[str, str, Path]]] = {}
    for entry in ledger.values("boundaries:"):
        wanted, path = entry["wanted"], folder / f"{entry['stem']}.png"
        if path.is_file():
            maps.setdefault(wanted.rpartition("/")[2], []).append((wanted, entry["source"], path))
    return maps


def _maps_by_name(folder: Path, ledger: Ledger, items: list[Segmented]) -> dict[str, list[Path]]:
    """A STEM-2.png that semline wrote is a second map of STEM, unless an image has that name
    or the ledger knows whose it is."""
    stems = {item.image.stem for item in items}
    maps: dict[str, list[Path]] = {}
    for path in images_in(folder):
        record = ledger.file(path.relative_to(folder).as_posix())
        is_numbered = path.stem not in stems and record and not record["owner"]
        stem = re.sub(r"-\d+$", "", path.stem) if is_numbered else path.stem
        maps.setdefault(stem, []).append(path)
    return maps


def pair_maps(folder: Path, items: list[Segmented]) -> list[tuple[Path, Segmented]]:
    """Each image that has a map of its name, with that map."""
    if not folder.is_dir():
        raise SemlineError(f"{folder}: no such folder")
    ledger = read_ledger(folder)
    recorded, by_name = _recorded_maps(folder, ledger), _maps_by_name(folder, ledger, items)
    pairs: dict[Path, Segmented] = {}
    for item in items:
        found = by_name.get(item.image.stem, [])
        if written := recorded.get(item.image.stem):
            digest = digest_of(item.image)
            matching = {wanted: path for wanted, source, path in written if source == digest}
            found = list((matching or {wanted: path for wanted, _, path in written}).values())
        found = [path for path in found if path.parent.name == item.image.parent.name] or found
        if len(found) > 1:
            raise SemlineError(f"{item.image} has two maps: {found[0]}, {found[1]}")
        if found and pairs.setdefault(found[0], item) != item:
            raise SemlineError(f"{found[0]} could be for {pairs[found[0]].image} or {item.image}")
    if not pairs:
        raise SemlineError(f"{folder}: no map is named after an image of this data set and split")
    return list(pairs.items())


def _count(path: Path, item: Segmented, thresholds: int) -> Array:
    picture, size = read_picture(path, _LONGEST_SIDE), picture_size(item.image)
    if (picture.width, picture.height) != size:
        raise SemlineError(
            f"{path}: is {picture.width}x{picture.height}, but its image is {size[0]}x{size[1]}"
        )
    strength = picture.pixels.mean(2) / 255
    drawn, ignored = outlines(item, (strength.shape[1], strength.shape[0]))
    if ignored.shape != strength.shape:
        raise SemlineError(f"{item.labels}: is not the size of its image")
    return count_image(strength * ~ignored, drawn, thresholds)


def count_maps(pairs: list[tuple[Path, Segmented]], thresholds: int) -> Array:
    """[images, thresholds, 4] counts. The matching holds Python's lock, so this uses processes."""
    if not 1 <= thresholds <= _MOST_THRESHOLDS:
        raise SemlineError(f"thresholds: {thresholds} is not between 1 and {_MOST_THRESHOLDS}")
    processes = max(1, min(default_threads(), len(pairs) // _MAPS_A_PROCESS))
    tables = Parallel(processes, return_as="generator")(
        delayed(_count)(*pair, thresholds) for pair in pairs
    )
    return np.array(list(tqdm(tables, "Matching", len(pairs), disable=None)))


def summarise_boundaries(tables: Array) -> dict[str, Any]:
    return {name: round(value, 4) for name, value in scores(tables).items()} | {
        "images": len(tables)
    }


def evaluate_boundaries(
    maps: str | os.PathLike[str],
    data: str | os.PathLike[str],
    split: str = "test",
    thresholds: int = 99,
) -> dict[str, Any]:
    """The Berkeley ODS, OIS and AP from 0 to 1, over the images that the folder `maps` has."""
    # The worker processes outlive a call, and keep the working folder that they started in.
    root, folder = Path(data).absolute(), Path(maps).absolute()
    items = choose_split(root, read_segmented(root), split)
    return summarise_boundaries(count_maps(pair_maps(folder, items), thresholds))
