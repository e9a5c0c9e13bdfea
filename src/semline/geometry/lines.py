"""Infinite lines, each held as two of its points: [..., 4] arrays of x1, y1, x2, y2."""

import numpy as np
from numpy.typing import ArrayLike

from semline.core.arrays import Array

QUARTER_TURN = np.array([[0, 1, 0], [-1, 0, 1], [0, 0, 1]])  # of the unit square, as `np.rot90`


def as_lines(values: ArrayLike) -> Array:
    return np.asarray(values, dtype=np.float64).reshape(-1, 4)


def scale(lines: Array, width: float, height: float) -> Array:
    return lines * np.array([width, height, width, height])


def transform(lines: Array, matrix: Array) -> Array:
    """Move lines by an affine matrix, 2x3 or 3x3."""
    points = lines.reshape(-1, 2) @ matrix[:2, :2].T + matrix[:2, 2]
    return points.reshape(lines.shape)


def mirror(lines: Array) -> Array:
    """Flip left and right."""
    return lines * np.array([-1, 1, -1, 1]) + np.array([1, 0, 1, 0])


def angles(lines: Array) -> Array:
    """Degrees in (-90, 90], positive where the line rises to the right."""
    turn = np.degrees(np.arctan2(lines[..., 1] - lines[..., 3], lines[..., 2] - lines[..., 0]))
    return 90 - (90 - turn) % 180


def angle_between(first: Array, second: Array) -> Array:
    """Degrees from 0 to 90. Broadcasts."""
    return np.abs((angles(first) - angles(second) + 90) % 180 - 90)


def side_of(lines: Array, points: Array) -> Array:
    """Distance of points from lines times the lines' length, signed by side. Broadcasts."""
    x1, y1, x2, y2 = (lines[..., i] for i in range(4))
    return (x2 - x1) * (points[..., 1] - y1) - (y2 - y1) * (points[..., 0] - x1)


def to_frame(lines: Array) -> Array:
    """Move both ends along the line onto the frame. A line that misses it becomes NaN."""
    start, step = lines[..., :2], lines[..., 2:] - lines[..., :2]
    with np.errstate(divide="ignore", invalid="ignore"):
        at_zero, at_one = -start / step, (1 - start) / step
        enter = np.minimum(at_zero, at_one).max(-1, keepdims=True)
        leave = np.maximum(at_zero, at_one).min(-1, keepdims=True)
        ends = np.concatenate([start + enter * step, start + leave * step], -1)
        crosses = (leave - enter) * np.abs(step).max(-1, keepdims=True) > 1e-9
    return np.where(crosses, ends.clip(0, 1), np.nan)


def crosses_frame(lines: Array) -> Array:
    return ~np.isnan(to_frame(lines)[..., 0])


def runs_backwards(lines: Array) -> Array:
    """Whether a line goes against the convention: rightwards if flat, downwards if steep."""
    dx, dy = lines[..., 2] - lines[..., 0], lines[..., 3] - lines[..., 1]
    return np.where(np.abs(dx) >= np.abs(dy), dx, dy) < 0


def swap_ends(lines: Array, where: Array) -> Array:
    return np.where(where[..., None], lines[..., [2, 3, 0, 1]], lines)


def order_ends(lines: Array) -> Array:
    return swap_ends(lines, runs_backwards(lines))


def points_along(lines: Array, count: int) -> Array:
    """[..., count, 2] points at the centres of equal steps from one end to the other."""
    share = (np.arange(count)[:, None] + 0.5) / count
    return lines[..., None, :2] * (1 - share) + lines[..., None, 2:] * share
