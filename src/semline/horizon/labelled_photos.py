"""The photos on which gravity is fitted and scored, and copies of them with a known tilt."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.core.files import read_text
from semline.core.parallel import ordered_map
from semline.datasets.records import Record, read_records
from semline.detection.detector import Detector
from semline.geometry.crops import largest_crop
from semline.geometry.lines import angles, scale, transform
from semline.horizon.cues import WORKING_SIDE, Evidence, gather_evidence
from semline.photos.drawing import to_jpeg
from semline.photos.listing import images_in
from semline.photos.reading import Source, read_picture
from semline.photos.warping import warp

_YORK_TUNING = 25  # the field's own split
_LEVEL = 1  # degrees within which a labelled line of SEL is taken for the horizon


@dataclass(frozen=True)
class LabelledPhoto:
    name: str
    image: Source
    roll: float = 0  # the labelled horizon's angle, or else that of the frame as it was taken
    horizon: Array | None = None  # in the unit square


@dataclass(frozen=True)
class Sample:
    """A photo's labels and what its cues measured, without its pixels."""

    name: str
    roll: float
    horizon: Array | None
    evidence: Evidence


Scenes = dict[str, list[LabelledPhoto]]  # by kind of scene


def _labelled(root: Path, record: Record, line: int = 0) -> LabelledPhoto:
    path = root / record.image
    roll = float(angles(record.lines[line]))
    return LabelledPhoto(path.name, path, roll, record.unit_lines[line])


def _labelled_folder(root: Path) -> list[LabelledPhoto]:
    records = sorted(read_records(root / "labels.jsonl"), key=lambda record: record.image)
    return [_labelled(root, record) for record in records]


def read_horizons(folder: Path, tuning: bool) -> Scenes:
    """The sets whose every photo has a labelled horizon: their tuning photos, or the others."""
    york = _labelled_folder(folder / "york")
    video = "a" if tuning else "b"
    uav = [photo for photo in _labelled_folder(folder / "uav") if photo.name.startswith(video)]
    if not tuning:
        return {"york": york[_YORK_TUNING:], "uav": uav}
    eurasian = _labelled_folder(folder / "eurasian")
    return {"york": york[:_YORK_TUNING], "eurasian": eurasian, "uav": uav}


def _ordinary(folder: Path, tuning: bool) -> list[LabelledPhoto]:
    """Odd numbers tune. The rooms of one house share a number, and so a half."""
    paths = [path for path in images_in(folder) if int(path.stem.split("_")[0]) % 2 == tuning]
    return [LabelledPhoto(path.name, path) for path in paths]


def _landscapes(sel: Path, split: Path, water: Path) -> Scenes:
    with_water = {row for row in read_text(water).splitlines() if not row.startswith("#")}
    scenes: Scenes = {"water": [], "land": [], "slopes": []}
    for record in read_records(split):
        path, slants = sel / record.image, np.abs(angles(record.lines))
        if slants.min(initial=90) <= _LEVEL:
            scene = "water" if path.stem in with_water else "land"
            scenes[scene].append(_labelled(sel, record, int(slants.argmin())))
        else:
            scenes["slopes"].append(LabelledPhoto(path.name, path))
    return scenes


def read_scenes(data: Path, splits: Path, water: Path, tuning: bool) -> Scenes:
    """The photos that tune, or those that test.

    data: holds the sets that docs/horizons.md lists.
    splits: the detector's splits of SEL, so that no photo here is one that it was trained on.
    water: lists the photos of SEL that show water.
    """
    scenes = read_horizons(data / "horizons", tuning)
    for name in ("rooms", "everyday"):
        scenes[name] = _ordinary(data / "ordinary" / name, tuning)
    scenes |= _landscapes(data / "sel", splits / ("val.jsonl" if tuning else "test.jsonl"), water)
    if not tuning:
        paths = images_in(data / "bsds500/images/test")
        scenes["bsds500_test"] = [LabelledPhoto(path.name, path) for path in paths]
    return scenes


def tilted(photo: LabelledPhoto, rolls: Array, qualities: Array) -> Iterator[LabelledPhoto]:
    """The photo turned to each roll, cropped, and saved as a JPEG of each quality."""
    pixels = read_picture(photo.image, 1600).pixels
    height, width = pixels.shape[:2]
    for roll, quality in zip(rolls.tolist(), qualities.tolist(), strict=True):
        crop = largest_crop(width, height, photo.roll - roll, width / height)
        turned = warp(pixels, crop.to_picture(), round(crop.width), round(crop.height))
        horizon = photo.horizon
        if horizon is not None:
            horizon = transform(scale(horizon, width, height), np.linalg.inv(crop.to_picture()))
        # A camera compresses a tilted scene along its own rows.
        jpeg = to_jpeg(Image.fromarray(turned), quality)
        yield LabelledPhoto(photo.name, Image.open(io.BytesIO(jpeg)), roll, horizon)


def measure(photos: Iterable[LabelledPhoto], detector: Detector) -> list[Sample]:
    def sample(photo: LabelledPhoto) -> Sample:
        evidence = gather_evidence(read_picture(photo.image, WORKING_SIDE), detector)
        return Sample(photo.name, photo.roll, photo.horizon, evidence)

    return list(ordered_map(sample, photos, detector.threads))
