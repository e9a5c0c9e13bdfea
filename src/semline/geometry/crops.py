"""Turned rectangles that stay inside a picture. Coordinates here are pixels."""

from dataclasses import dataclass

import numpy as np

from semline.base.arrays import Array

_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Crop:
    """A rectangle whose level direction has `angle` degrees in the picture."""

    centre_x: float
    centre_y: float
    width: float
    height: float
    angle: float

    def to_picture(self) -> Array:
        """The 3x3 matrix from the crop's unit square to the picture's pixels."""
        cos, sin = np.cos(np.radians(self.angle)), np.sin(np.radians(self.angle))
        axes = np.array([[cos, sin], [-sin, cos]]) * [self.width, self.height]
        origin = [self.centre_x, self.centre_y] - axes.sum(1) / 2
        return np.vstack([np.column_stack([axes, origin]), [0, 0, 1]])


def extent(width: float, height: float, angle: float) -> Array:
    """The size of the upright box around a turned rectangle."""
    cos, sin = np.abs([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    return np.array([width * cos + height * sin, width * sin + height * cos])


def largest_crop(width: float, height: float, angle: float, aspect: float) -> Crop:
    """The largest centred crop of the given width-to-height ratio."""
    crop_height = float(([width, height] / extent(aspect, 1, angle)).min())
    return Crop(width / 2, height / 2, aspect * crop_height, crop_height, angle)


def golden_crop(width: float, height: float, angle: float, point: Array) -> Crop:
    """The largest crop of the picture's shape that a level line through `point` cuts in the
    golden ratio, whether above the middle or below it."""
    size, aspect = np.array([width, height]), width / height
    down = np.array([np.sin(np.radians(angle)), np.cos(np.radians(angle))])
    line = (point - size / 2) @ down
    box = extent(aspect, 1, angle)  # of a crop one unit high
    room, need = np.abs(down) @ size / 2, np.abs(down) @ box / 2

    def tallest(shift: float) -> float:
        # The crop's centre is `shift` crop heights below the line, and clear of the frame.
        return float(
            min(*size / box, (room - line) / (need + shift), (room + line) / (need - shift))
        )

    shift = max(_GOLDEN - 0.5, 0.5 - _GOLDEN, key=lambda s: (round(tallest(s), 6), -s * line))
    crop_height = tallest(shift)
    slack = (size - box * crop_height) / 2
    share = (line + shift * crop_height) / max(np.abs(down) @ slack, 1e-9)
    x, y = size / 2 + np.clip(share, -1, 1) * np.sign(down) * slack
    return Crop(x, y, aspect * crop_height, crop_height, angle)
