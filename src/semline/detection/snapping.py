"""Move lines onto the straight, clear edges under them. The network sees too few pixels for it."""

import numpy as np

from semline.core.arrays import Array
from semline.detection.straight_edge import find_straight_edge
from semline.geometry.lines import scale, side_of, to_frame

_REACH = 0.015  # how far either end may move, as a share of the picture's longer side
_SHORTEST = 48  # pixels
_LEAST_SUPPORT = 0.55
_ROUGHEST = 0.45  # pixels


def _snapped(pixels: Array, line: Array) -> Array:
    length, reach = np.linalg.norm(line[2:] - line[:2]), _REACH * max(pixels.shape)
    if length < _SHORTEST:
        return line
    edge = find_straight_edge(pixels, line, reach / length)
    moves = np.abs(side_of(line, edge.ends.reshape(2, 2))) / length
    is_clear = edge.support > _LEAST_SUPPORT and edge.roughness < _ROUGHEST
    return edge.ends if is_clear and moves.max() < reach else line


def snap_to_edges(pixels: Array, lines: Array) -> Array:
    """[N, 4] lines from frame to frame of the unit square, for a picture in its own shape."""
    height, width = pixels.shape[:2]
    moved = np.array([_snapped(pixels, line) for line in scale(lines, width, height)])
    snapped = to_frame(scale(moved.reshape(-1, 4), 1 / width, 1 / height))
    return np.where(np.isnan(snapped), lines, snapped)
