"""Random views of a photo. Its lines move with its pixels."""

from dataclasses import dataclass, replace
from pathlib import Path

import albumentations
import numpy as np
from albumentations.augmentations.pixel.functional import image_compression

from semline.core.arrays import Array
from semline.datasets.records import Record
from semline.geometry.crops import Crop, extent, largest_crop
from semline.geometry.lines import QUARTER_TURN, angles, crosses_frame, mirror, to_frame, transform
from semline.photos.reading import read_picture
from semline.photos.warping import warp
from semline.training.config.schema import GridAugment, LineConfig
from semline.training.lines.symmetric import symmetric_scene
from semline.training.transforms import Transforms


@dataclass(frozen=True)
class View:
    pixels: Array
    lines: Array  # [N, 4] in the view's unit square
    weights: Array  # [N] 1 for a label, or the score of a model's label
    world_angles: Array  # [N] each line's angle in the photo as it was taken
    roll: float  # the angle, in the view's square, of what is level in the photo
    flipped: bool = False
    is_moved: bool = False  # by the transforms
    is_contrived: bool = False  # on its side, or made symmetrical


def _random_crop(record: Record, config: GridAugment, rng: np.random.Generator) -> Crop:
    shares = [1 - config.turn - config.strong_turn, config.turn, config.strong_turn]
    reach = rng.choice([0, config.turn_degrees, config.strong_turn_degrees], p=shares)
    angle = reach * rng.uniform(-1, 1)
    size = np.array([record.width, record.height])
    aspect = size[0] / size[1] * np.exp(rng.uniform(-1, 1) * config.crop)
    crop = largest_crop(size[0], size[1], angle, aspect)
    zoom = 1 - config.crop * rng.random() ** 2
    width, height = crop.width * zoom, crop.height * zoom
    x, y = size / 2 + (size - extent(width, height, angle)) * rng.uniform(-0.5, 0.5, 2)
    return Crop(x, y, width, height, angle)


def _cropped(
    path: Path, record: Record, side: int, config: GridAugment, rng: np.random.Generator
) -> View:
    # Warping above the final size and then shrinking hides the blur that would betray a turn.
    large = side * 3 // 2
    source = read_picture(path, large, square=True).pixels
    if is_contrived := rng.random() < config.symmetric.share:
        source, record = symmetric_scene(source, record, config.symmetric, rng)
    crop = _random_crop(record, config, rng)
    to_unit = np.diag([1 / record.width, 1 / record.height, 1]) @ crop.to_picture()
    warped = warp(source, np.diag([large, large, 1]) @ to_unit, large, large)
    if config.recompress and rng.random() < config.recompress:
        warped = image_compression(warped, int(rng.integers(*config.jpeg_quality)), ".jpg")
    to_view = np.linalg.inv(to_unit)
    lines = to_frame(transform(record.unit_lines, to_view))
    kept = np.linalg.norm(lines[:, 2:] - lines[:, :2], axis=1) > config.shortest_chord
    roll = float(angles(transform(np.array([0.0, 0, 1, 0]), to_view)))
    pixels = read_picture(warped, side, square=True).pixels
    weights, world_angles = record.weights[kept], angles(record.lines)[kept]
    return View(pixels, lines[kept], weights, world_angles, roll, is_contrived=is_contrived)


def _blank(side: int, rng: np.random.Generator) -> View:
    """Plain colour or noise of any grain, which has no line."""
    grain = int(rng.choice([side, side, side // 2, side // 4, side // 8]))
    spread = rng.choice([0, 3, 10, 30, 80])
    colour = rng.choice([rng.uniform(0, 255, 3), np.full(3, rng.uniform(-40, 295))])
    noise = rng.normal(colour, spread, (grain, grain, 3)).clip(0, 255).astype(np.uint8)
    return View(
        read_picture(noise, side, square=True).pixels, np.empty((0, 4)), np.empty(0), np.empty(0), 0
    )


def _moved(view: View, motion: Array) -> View:
    def move(lines: Array) -> Array:
        """`transform` is for affine matrices, and this may be a homography."""
        points = lines.reshape(-1, 2) @ motion[:, :2].T + motion[:, 2]
        return (points[:, :2] / points[:, 2:]).reshape(lines.shape)

    lines = to_frame(move(view.lines))
    kept = ~np.isnan(lines[:, 0])
    slope = np.tan(np.radians(view.roll))
    level = move(np.array([0.5, 0.5, 0.6, 0.5 - slope / 10]))
    roll = (float(angles(level)) + 45) % 90 - 45  # from the nearest axis
    weights, world_angles = view.weights[kept], view.world_angles[kept]
    return replace(
        view,
        lines=lines[kept],
        weights=weights,
        world_angles=world_angles,
        roll=roll,
        is_moved=True,
    )


class Augmenter:
    def __init__(self, config: LineConfig, side: int) -> None:
        self.config, self.side = config.augment, side
        self.flip = albumentations.HorizontalFlip(p=1)
        self.transforms = Transforms(config.transforms)

    def __call__(self, root: Path, record: Record, rng: np.random.Generator) -> View:
        config, path = self.config, root / record.image
        if rng.random() < config.blank:
            return _blank(self.side, rng)
        if isinstance(config, GridAugment) and config.moves_pixels:
            view = _cropped(path, record, self.side, config, rng)
        else:
            pixels = read_picture(path, self.side, square=True).pixels
            visible = crosses_frame(record.unit_lines)
            view = View(
                pixels,
                record.unit_lines[visible],
                record.weights[visible],
                angles(record.lines)[visible],
                0,
            )
        if isinstance(config, GridAugment) and rng.random() < config.sideways:
            # The flip makes it clockwise. The roll stays, as it counts from the nearest axis.
            turned = transform(view.lines, QUARTER_TURN)
            view = replace(
                view, pixels=np.rot90(view.pixels).copy(), lines=turned, is_contrived=True
            )
        if rng.random() < config.flip:
            pixels = self.flip(image=view.pixels)["image"]
            view = replace(view, pixels=pixels, lines=mirror(view.lines), flipped=True)
            view = replace(view, world_angles=-view.world_angles, roll=-view.roll)
        pixels, motion = self.transforms.with_motion(view.pixels, rng)
        if motion is not None:
            view, pixels = _moved(view, motion), read_picture(pixels, self.side, square=True).pixels
        return replace(view, pixels=np.ascontiguousarray(pixels))
