"""Random views of a photo. Albumentations changes pixels; lines move by our own matrices."""

from dataclasses import dataclass, replace
from pathlib import Path

import albumentations
import numpy as np
from albumentations.augmentations.pixel.functional import image_compression

from semline.base.arrays import Array
from semline.datasets.records import Record
from semline.geometry.crops import Crop, extent, largest_crop
from semline.geometry.lines import angles, crosses_frame, mirror, to_frame, transform
from semline.images.reading import read_picture
from semline.images.warping import warp
from semline.training.schema import AugmentConfig

_TURN, _STRONG_TURN = 12, 60  # degrees
_SHORTEST_CHORD = 0.25  # a line that only clips a corner of the view no longer organises it


@dataclass(frozen=True)
class View:
    pixels: Array
    lines: Array  # [N, 4] in the view's unit square
    weights: Array  # [N] 1 for a label, or the score of a model's label
    world_angles: Array  # [N] each line's angle in the photo as it was taken
    roll: float  # the angle, in the view's square, of what is level in the photo
    flipped: bool = False


def _weights(record: Record) -> Array:
    return np.ones(len(record.lines)) if record.scores is None else record.scores


def _random_crop(record: Record, config: AugmentConfig, rng: np.random.Generator) -> Crop:
    shares = [1 - config.turn - config.strong_turn, config.turn, config.strong_turn]
    angle = rng.choice([0, _TURN, _STRONG_TURN], p=shares) * rng.uniform(-1, 1)
    size = np.array([record.width, record.height])
    aspect = size[0] / size[1] * np.exp(rng.uniform(-1, 1) * config.crop)
    crop = largest_crop(size[0], size[1], angle, aspect)
    zoom = 1 - config.crop * rng.random() ** 2
    width, height = crop.width * zoom, crop.height * zoom
    x, y = size / 2 + (size - extent(width, height, angle)) * rng.uniform(-0.5, 0.5, 2)
    return Crop(x, y, width, height, angle)


def _cropped(path: Path, record: Record, crop: Crop, side: int, quality: int | None) -> View:
    # Warping above the final size and then shrinking hides the blur that would betray a turn.
    large = side * 3 // 2
    to_unit = np.diag([1 / record.width, 1 / record.height, 1]) @ crop.to_picture()
    source = read_picture(path, large, square=True).pixels
    warped = warp(source, np.diag([large, large, 1]) @ to_unit, large, large)
    if quality:
        warped = image_compression(warped, quality, ".jpg")
    to_view = np.linalg.inv(to_unit)
    lines = to_frame(transform(record.unit_lines, to_view))
    kept = np.linalg.norm(lines[:, 2:] - lines[:, :2], axis=1) > _SHORTEST_CHORD
    roll = float(angles(transform(np.array([0.0, 0, 1, 0]), to_view)))
    pixels = read_picture(warped, side, square=True).pixels
    return View(pixels, lines[kept], _weights(record)[kept], angles(record.lines)[kept], roll)


def _blank(side: int, rng: np.random.Generator) -> View:
    """Plain colour or noise of any grain, which has no line."""
    grain = int(rng.choice([side, side, side // 2, side // 4, side // 8]))
    spread = rng.choice([0, 3, 10, 30, 80])
    colour = rng.choice([rng.uniform(0, 255, 3), np.full(3, rng.uniform(-40, 295))])
    noise = rng.normal(colour, spread, (grain, grain, 3)).clip(0, 255).astype(np.uint8)
    return View(
        read_picture(noise, side, square=True).pixels, np.empty((0, 4)), np.empty(0), np.empty(0), 0
    )


class Augmenter:
    def __init__(self, config: AugmentConfig, side: int) -> None:
        self.config, self.side = config, side
        self.flip = albumentations.HorizontalFlip(p=1)
        self.recolour = albumentations.Compose(
            [
                albumentations.ColorJitter(0.3, 0.3, 0.4, 0.05, p=0.8),
                albumentations.RandomGamma((70, 220), p=0.25),
                albumentations.ToGray(p=0.15),
            ],
            p=config.colour,
        )

    def __call__(self, root: Path, record: Record, rng: np.random.Generator) -> View:
        config, path = self.config, root / record.image
        if rng.random() < config.blank:
            return _blank(self.side, rng)
        if config.crop or config.turn or config.strong_turn:
            crop, quality = _random_crop(record, config, rng), None
            if config.recompress and rng.random() < config.recompress:
                quality = int(rng.integers(55, 98))
            view = _cropped(path, record, crop, self.side, quality)
        else:
            pixels = read_picture(path, self.side, square=True).pixels
            visible = crosses_frame(record.unit_lines)
            view = View(
                pixels,
                record.unit_lines[visible],
                _weights(record)[visible],
                angles(record.lines)[visible],
                0,
            )
        if rng.random() < config.flip:
            pixels = self.flip(image=view.pixels)["image"]
            view = View(
                pixels,
                mirror(view.lines),
                view.weights,
                -view.world_angles,
                -view.roll,
                flipped=True,
            )
        # Left to itself, every loader worker would repeat the same draws in every epoch.
        self.recolour.set_random_seed(int(rng.integers(2**31)))
        return replace(view, pixels=np.ascontiguousarray(self.recolour(image=view.pixels)["image"]))
