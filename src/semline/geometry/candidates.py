"""Lines described by where their ends lie along the frame, as SLNet's candidates are."""

import numpy as np

from semline.core.arrays import Array
from semline.geometry.lines import order_ends

_STEPS_A_SIDE = 16  # a point every 25 px at 400 px
_SHORTEST = 0.5


def _point_at(position: Array) -> Array:
    """Position runs clockwise from the top left corner, one unit a side."""
    corners = np.arange(5)
    x = np.interp(position % 4, corners, [0, 1, 1, 0, 0])
    y = np.interp(position % 4, corners, [0, 0, 1, 1, 0])
    return np.stack([x, y], -1)


def _positions(lines: Array) -> Array:
    x, y = lines[..., 0::2], lines[..., 1::2]
    return np.where(x >= y, x + y, 4 - x - y)


def slide_ends(lines: Array, distances: Array) -> Array:
    """Move the two ends of each line along the frame by [..., 2] distances."""
    return _point_at(_positions(lines) + distances).reshape(*distances.shape[:-1], 4)


def end_distance(first: Array, second: Array) -> Array:
    """[N, M] the longest slide along the frame that either end needs to meet the other line's."""
    a, b = _positions(first)[:, None], _positions(second)[None]

    def longest_slide(ends: Array) -> Array:
        return np.abs((a - ends + 2) % 4 - 2).max(-1)  # the shorter way round the frame

    return np.minimum(longest_slide(b), longest_slide(b[..., ::-1]))


def candidate_lines() -> Array:
    """The 1,308 candidates: pairs of frame points on no common side, and long enough."""
    points = _point_at(np.arange(4 * _STEPS_A_SIDE) / _STEPS_A_SIDE)
    start, end = (points[i] for i in np.triu_indices(len(points), 1))
    same_side = ((start == end) & (start % 1 == 0)).any(-1)
    long_enough = np.linalg.norm(end - start, axis=-1) >= _SHORTEST
    return order_ends(np.concatenate([start, end], -1)[~same_side & long_enough])
