"""The photos on which levelling is fitted and scored, and copies of them with a known tilt."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.files import read_text
from semline.datasets.layouts import complete_splits
from semline.datasets.local import local_copy
from semline.datasets.photo_sets import bsds500
from semline.datasets.records import Record, read_records
from semline.geometry.crops import largest_crop
from semline.geometry.lines import angles, scale, transform
from semline.photos.drawing import to_jpeg
from semline.photos.listing import images_in
from semline.photos.reading import Source, read_picture
from semline.photos.warping import warp

SEL, RESULTS = Path("data/sel"), Path("results/levelling")
_WATER = Path("pipelines/levelling/water.txt")
_YORK_TUNING = 25  # the field's own split
_LEVEL = 1  # degrees within which a labelled line of SEL is taken for the horizon


@dataclass(frozen=True)
class Shot:
    name: str
    image: Source
    roll: float  # the labelled horizon's angle, or else that of the frame as it was taken
    horizon: Array | None  # in the unit square


def _given(name: str) -> Path:
    if not (folder := local_copy(name)):
        raise SemlineError(
            f"the photos {name} are not downloaded for you. Put a copy in FOLDER/{name}, as "
            "docs/horizons.md describes, and set SEMLINE_DATA=FOLDER."
        )
    return folder


def _labelled(root: Path, record: Record, line: int = 0) -> Shot:
    path = root / record.image
    return Shot(path.name, path, float(angles(record.lines[line])), record.unit_lines[line])


def _unlabelled(path: Path) -> Shot:
    return Shot(path.name, path, 0, None)


def _horizons(name: str) -> list[Shot]:
    root = _given(f"horizons/{name}")
    records = sorted(read_records(root / "labels.jsonl"), key=lambda record: record.image)
    return [_labelled(root, record) for record in records]


def _ordinary(name: str, tuning: bool) -> list[Shot]:
    """Odd numbers tune. The rooms of one house share a number, and so a half."""
    paths = images_in(_given(f"ordinary/{name}"))
    return [_unlabelled(path) for path in paths if int(path.stem.split("_")[0]) % 2 == tuning]


def sel_records(tuning: bool) -> list[Record]:
    """The validation split of the default model, or the test split."""
    return complete_splits(SEL, validation=0.1, test=0.15, seed=0)["val" if tuning else "test"]


def _landscapes(tuning: bool) -> dict[str, list[Shot]]:
    water = {row for row in read_text(_WATER).splitlines() if not row.startswith("#")}
    scenes: dict[str, list[Shot]] = {"water": [], "land": [], "slopes": []}
    for record in sel_records(tuning):
        slants = np.abs(angles(record.lines))
        if slants.min(initial=90) <= _LEVEL:
            scene = "water" if Path(record.image).stem in water else "land"
            scenes[scene].append(_labelled(SEL, record, int(slants.argmin())))
        else:
            scenes["slopes"].append(_unlabelled(SEL / record.image))
    return scenes


def read_horizons(tuning: bool) -> dict[str, list[Shot]]:
    """The sets whose every photo has a labelled horizon."""
    york, video = _horizons("york"), "a" if tuning else "b"
    uav = [shot for shot in _horizons("uav") if shot.name.startswith(video)]
    if tuning:
        return {"york": york[:_YORK_TUNING], "eurasian": _horizons("eurasian"), "uav": uav}
    return {"york": york[_YORK_TUNING:], "uav": uav}


def read_scenes(tuning: bool) -> dict[str, list[Shot]]:
    """The photos that tune, or the others, by kind of scene."""
    scenes = read_horizons(tuning)
    scenes |= {name: _ordinary(name, tuning) for name in ("rooms", "everyday")}
    scenes |= _landscapes(tuning)
    if tuning:
        return scenes
    splits = bsds500(Path("data/bsds500"))
    if not splits:
        raise SemlineError("data/bsds500: does not hold BSDS500; run its fetch stage")
    return scenes | {"bsds500_test": list(map(_unlabelled, splits["test"]))}


def tilted(shot: Shot, rolls: Array, qualities: Array) -> Iterator[Shot]:
    """The photo turned to each roll, cropped, and saved as a JPEG of each quality."""
    pixels = read_picture(shot.image, 1600).pixels
    height, width = pixels.shape[:2]
    for roll, quality in zip(rolls.tolist(), qualities.tolist(), strict=True):
        crop = largest_crop(width, height, shot.roll - roll, width / height)
        turned = warp(pixels, crop.to_picture(), round(crop.width), round(crop.height))
        horizon = shot.horizon
        if horizon is not None:
            horizon = transform(scale(horizon, width, height), np.linalg.inv(crop.to_picture()))
        # A camera compresses a tilted scene along its own rows.
        jpeg = to_jpeg(Image.fromarray(turned), quality)
        yield Shot(shot.name, Image.open(io.BytesIO(jpeg)), roll, horizon)
