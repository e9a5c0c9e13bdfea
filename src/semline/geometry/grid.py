"""A grid of all lines, by angle and offset.

A line's row is the direction of its normal, over half a turn. Its column is its distance from the
centre as a share of the farthest that still meets the frame, so no cell is wasted. One row past
the last is the first again, with the columns mirrored.
"""

import numpy as np

from semline.core.arrays import Array
from semline.geometry.lines import to_frame


def _reach(normal: Array) -> Array:
    return (np.abs(np.cos(normal)) + np.abs(np.sin(normal))) / 2


def to_grid(lines: Array, rows: int, columns: int) -> Array:
    """[N, 2] fractional row and column."""
    x1, y1, x2, y2 = lines.T
    normal = np.arctan2(x2 - x1, y1 - y2) % np.pi
    offset = ((x1 - 0.5) * np.cos(normal) + (y1 - 0.5) * np.sin(normal)) / _reach(normal)
    return np.stack([normal / np.pi * rows, (offset + 1) / 2 * columns - 0.5], -1)


def cell_positions(rows: int, columns: int) -> Array:
    """[rows * columns, 2] the row and column of every cell."""
    return np.indices((rows, columns)).reshape(2, -1).T.astype(float)


def cell_lines(rows: int, columns: int) -> Array:
    """[rows * columns, 4] the line at the centre of every cell."""
    row, column = cell_positions(rows, columns).T
    normal = row / rows * np.pi
    distance = ((column + 0.5) / columns * 2 - 1) * _reach(normal)
    x, y = 0.5 + distance * np.cos(normal), 0.5 + distance * np.sin(normal)
    return to_frame(np.stack([x, y, x + np.sin(normal), y - np.cos(normal)], -1))


def steps_to(lines: Array, rows: int, columns: int) -> Array:
    """[rows * columns, N, 2] the shortest move from every cell to every line."""
    position = to_grid(lines, rows, columns)
    mirrored = position * [1, -1] + [0, columns - 1]
    copies = np.stack([position, mirrored + [rows, 0], mirrored - [rows, 0]])
    steps = copies[:, None] - cell_positions(rows, columns)[:, None]
    nearest = np.abs(steps[..., :1]).argmin(0)
    return np.take_along_axis(steps, nearest[None], 0)[0]
