"""Generated landscapes: bands of colour and texture, divided by known lines."""

from pathlib import Path

import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.core.files import write_bytes
from semline.datasets.records import Record, write_records
from semline.geometry.lines import scale, side_of
from semline.photos.drawing import to_jpeg

_BANDS = np.array([[150, 190, 235], [60, 115, 70], [205, 180, 130]])  # sky, land, sand


def make_scene(
    rng: np.random.Generator, width: int = 240, height: int = 180
) -> tuple[Array, Array]:
    """RGB pixels and their lines in the unit square. The first line is the horizon."""
    heights = [rng.uniform(0.2, 0.5), rng.uniform(0.7, 0.85)][: rng.integers(1, 3)]
    tilts = [rng.uniform(-0.09, 0.09) for _ in heights]
    lines = np.array([[0, y + tilt, 1, y - tilt] for y, tilt in zip(heights, tilts, strict=True)])
    centres = (np.indices((width, height)).T + 0.5) / [width, height]
    band = sum(side_of(line, centres) > 0 for line in lines)
    colours = _BANDS + rng.normal(0, 15, _BANDS.shape)
    blotches = Image.fromarray(rng.normal(0, 9, (9, 12)).astype(np.float32)).resize((width, height))
    texture = np.asarray(blotches) + rng.normal(0, 3, (height, width)) * (1 + 2 * band)
    return (colours[band] + texture[..., None]).clip(0, 255).astype(np.uint8), lines


def write_scenes(root: Path, count: int, seed: int = 0) -> None:
    rng, records = np.random.default_rng(seed), []
    for number in range(count):
        pixels, lines = make_scene(rng)
        height, width = pixels.shape[:2]
        records.append(Record(f"{number:04d}.jpg", width, height, scale(lines, width, height), 0))
        write_bytes(root / records[-1].image, to_jpeg(Image.fromarray(pixels)))
    write_records(root / "labels.jsonl", records)
