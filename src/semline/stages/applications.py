"""Measure levelling and simplification with a run's model, on validation and on test photos."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from semline.applications.simplify import simplify
from semline.base.files import write_json
from semline.datasets.photo_sets import bsds500
from semline.datasets.records import Record, read_records
from semline.detection.detector import Detector
from semline.geometry.crops import largest_crop
from semline.geometry.lines import angles
from semline.images.drawing import to_jpeg
from semline.images.reading import read_picture
from semline.images.warping import warp
from semline.levelling.plan import plan_level
from semline.levelling.tilt import RULES
from semline.stages.run import Run, run_stage

_LEVEL, _HARM = 1, 2  # degrees
_TURNS_A_PHOTO = 3


def tilted_photos(root: Path, records: list[Record]) -> Iterator[tuple[Image.Image, float]]:
    """Photos that have a level line, turned by 2 to 10 degrees, each with that line's new angle."""
    rng = np.random.default_rng(0)
    for record in records:
        level = min(angles(record.lines), key=abs, default=90)
        if abs(level) <= _LEVEL:
            pixels = read_picture(root / record.image, 1600).pixels
            height, width = pixels.shape[:2]
            for turn in rng.uniform(2, 10, _TURNS_A_PHOTO) * rng.choice([-1, 1], _TURNS_A_PHOTO):
                crop = largest_crop(width, height, turn, width / height)
                turned = warp(pixels, crop.to_picture(), round(crop.width), round(crop.height))
                # A camera compresses a tilted scene along its own rows.
                yield Image.open(io.BytesIO(to_jpeg(Image.fromarray(turned)))), level - turn


def _levelling(
    detector: Detector, rule: str, ordinary: list[Path], root: Path, records: list[Record]
) -> dict[str, Any]:
    harmed = [abs(plan_level(path, detector, rule=rule).tilt.angle) > _HARM for path in ordinary]
    pairs = [
        (plan_level(pixels, detector, rule=rule).tilt.angle, true)
        for pixels, true in tilted_photos(root, records)
    ]
    errors = [abs(removed - true) for removed, true in pairs if removed]
    return {
        "ordinary_photos": len(harmed),
        "harmed_percent": round(100 * float(np.mean(harmed)), 1),
        "tilted_photos": len(pairs),
        "levelled_percent": round(100 * len(errors) / len(pairs), 1),
        "median_error": round(float(np.median(errors)), 3) if errors else None,
    }


def _simplification(detector: Detector, root: Path, records: list[Record]) -> dict[str, float]:
    pictures = [simplify(root / record.image, detector) for record in records]
    return {
        "mean_regions": round(float(np.mean([len(p.colours) for p in pictures])), 2),
        "mean_bytes": round(float(np.mean([len(p.to_bytes()) for p in pictures])), 1),
        "mean_compression_ratio": round(float(np.mean([p.compression_ratio for p in pictures]))),
    }


def applications(run: Run) -> None:
    detector, ordinary = Detector(run.work), bsds500(Path("data/bsds500"))
    figures = {}
    # No model trains on BSDS500, so its training photos serve for validation.
    for split, photos in (("val", ordinary["train"]), ("test", ordinary["test"])):
        records = read_records(run.split(split))
        figures[split] = {
            **{rule: _levelling(detector, rule, photos, run.data, records) for rule in RULES},
            "simplify": _simplification(detector, run.data, records),
        }
    write_json(run.results / "applications.json", figures)


if __name__ == "__main__":
    run_stage(applications)
