"""Turned rectangles that stay inside a picture. Coordinates here are pixels."""

from dataclasses import dataclass

import numpy as np

from semline.core.arrays import Array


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


def tallest_inside(corners: Array, aspect: float, anchors: Array, share: float = 0.5) -> Array:
    """The height of the tallest upright rectangle in a convex polygon, for each of [N, 2] anchors.

    The corners run clockwise. An anchor is midway across its rectangle, and `share` of the way
    down. The height is negative for an anchor outside the polygon.
    """
    sides = np.roll(corners, -1, axis=0) - corners
    outward = sides[:, ::-1] * [1, -1]
    room = (outward * corners).sum(1) - anchors @ outward.T
    # How far a rectangle one unit high reaches from its anchor towards each side.
    reach = np.abs(outward) @ [aspect / 2, 0.5] + outward[:, 1] * (0.5 - share)
    return (room / reach).min(1)
