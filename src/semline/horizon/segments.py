"""A photo's straight line segments, and how well each points at a vanishing point.

Coordinates here are centred: the origin is the picture's centre, and its longer side has length 1.
A vanishing point is homogeneous, (x, y, w), so that parallel lines need no special case.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from semline.core.arrays import Array

_SHORTEST = 13  # pixels
_END_NOISE = 0.5  # pixels by which a segment's ends miss their line
_WORLD_NOISE = np.radians(0.35)  # lenses bend, and walls are not quite plumb
_MARGIN = 0.012  # a border that was added to a photo is upright whatever the scene does
_FULL_WEIGHT = 0.06  # the length of a segment that counts once
_WEIGHT_POWER = 0.7  # a long segment counts for more, but for less than its pieces would


@dataclass(frozen=True)
class Segments:
    ends: Array  # [N, 4], longest first
    noise: Array  # [N] the standard deviation of each direction, in radians
    weights: Array  # [N] how much each counts

    @classmethod
    def from_pixels(cls, ends: Array, width: int, height: int) -> "Segments":
        side = max(width, height)
        lengths = np.hypot(*(ends[:, 2:] - ends[:, :2]).T)
        centred = (ends - np.array([width, height] * 2) / 2) / side
        outside = np.abs(centred) > np.array([width, height] * 2) / (2 * side) - _MARGIN
        on_border = (outside[:, :2] & outside[:, 2:]).any(1)
        order = np.argsort(-lengths, kind="stable")
        order = order[(lengths[order] >= _SHORTEST) & ~on_border[order]]
        noise = np.hypot(_WORLD_NOISE, _END_NOISE / lengths[order])
        weights = (lengths[order] / side / _FULL_WEIGHT) ** _WEIGHT_POWER
        return cls(centred[order], noise, weights)

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, chosen: Array | slice) -> "Segments":
        return Segments(self.ends[chosen], self.noise[chosen], self.weights[chosen])

    @cached_property
    def middles(self) -> Array:
        return (self.ends[:, :2] + self.ends[:, 2:]) / 2

    @cached_property
    def lines(self) -> Array:
        """[N, 3] homogeneous lines, whose unit normals point right."""
        dx, dy = (self.ends[:, 2:] - self.ends[:, :2]).T
        normals = np.stack([dy, -dx], 1) / np.copysign(np.hypot(dx, dy), dy)[:, None]
        return np.column_stack([normals, -(normals * self.middles).sum(1)])

    @cached_property
    def _crossings(self) -> Array:
        """[N, 3] the lines that cross each segment's middle at a right angle."""
        along = self.lines[:, [1, 0]] * [1, -1]
        return np.column_stack([along, -(along * self.middles).sum(1)])

    def distances(self, points: Array) -> Array:
        """[..., N] how far along each segment's line the points [..., 3] are, times their w."""
        along = np.abs(points @ self._crossings.T.astype(points.dtype))
        return np.maximum(along, 1e-6)

    def residuals(self, points: Array) -> Array:
        """[..., N] the angle by which each segment misses the points, in standard deviations."""
        scaled = (self.lines / self.noise[:, None]).astype(points.dtype)
        return points @ scaled.T / self.distances(points)


def inlier_weight(residuals: Array) -> Array:
    """Geman and McClure's: 1 for a segment that points at a vanishing point, 0 for an outlier."""
    return 1 / (1 + residuals**2 / 4) ** 2


def find_segments(grey: Array) -> Segments:
    """By OpenCV's line segment detector, LSD."""
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD).detect(grey)[0]
    # OpenCV counts from the first pixel's centre.
    ends = np.empty((0, 4)) if found is None else found.reshape(-1, 4).astype(float) + 0.5
    return Segments.from_pixels(ends, grey.shape[1], grey.shape[0])
