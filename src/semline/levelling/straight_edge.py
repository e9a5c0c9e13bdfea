"""Measure a detected line's angle on the edge under it, more finely than the network can."""

from dataclasses import dataclass

import cv2
import numpy as np

from semline.base.arrays import Array
from semline.geometry.crops import Crop
from semline.geometry.lines import angles
from semline.images.warping import warp

_PIECES = 48  # along the line
_REACH = 0.03  # across the line, as a share of its length
_TURNS = np.linspace(-2.5, 2.5, 101)  # degrees


@dataclass(frozen=True)
class StraightEdge:
    angle: float
    support: float  # the share of the line's length along which the edge is straight and clear


def find_straight_edge(pixels: Array, line: Array) -> StraightEdge:
    """The best straight edge near a line, which is given in the picture's pixels."""
    length, angle = float(np.linalg.norm(line[2:] - line[:2])), float(angles(line))
    rows = 2 * max(4, round(_REACH * length)) + 1
    x, y = (line[:2] + line[2:]) / 2
    strip = warp(pixels, Crop(x, y, length, rows, angle).to_picture(), 8 * _PIECES, rows)
    strip = cv2.resize(strip.astype(np.float32), (_PIECES, rows), interpolation=cv2.INTER_AREA)
    steps = np.linalg.norm(cv2.Sobel(strip, -1, 0, 1, ksize=1), axis=-1)
    # Every piece has one vote, so that a short, strong edge cannot outweigh a long, faint one.
    votes = steps / (steps.max(0) + 2)

    along = ((np.arange(_PIECES) + 0.5) / _PIECES - 0.5) * length
    heights = (
        np.arange(0, rows - 0.9, 0.5)[:, None] - np.tan(np.radians(_TURNS))[:, None, None] * along
    )
    heights = heights.reshape(-1, _PIECES).astype(np.float32)
    pieces = np.tile(np.arange(_PIECES, dtype=np.float32), (len(heights), 1))
    agreement = cv2.remap(votes, pieces, heights, cv2.INTER_LINEAR)
    best = int((agreement**2).sum(1).argmax())
    turn = _TURNS[best // (len(heights) // len(_TURNS))]
    return StraightEdge(angle + float(turn), float((agreement[best] > 0.6).mean()))
