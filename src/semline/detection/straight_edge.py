"""Measure a detected line's angle on the edge under it, more finely than the network can."""

from dataclasses import dataclass

import cv2
import numpy as np

from semline.core.arrays import Array
from semline.geometry.crops import Crop
from semline.geometry.lines import angles, transform
from semline.photos.warping import warp

_PIECES = 48  # along the line
_TURNS = np.linspace(-3, 3, 61)  # degrees
_NEAR = np.arange(-2, 3)  # rows in which a piece's own edge is looked for
_FAINT = 0.15  # of the strongest step


@dataclass(frozen=True)
class StraightEdge:
    ends: Array
    support: float  # the share of the line's length along which the edge is straight and clear
    roughness: float  # the median distance of its pieces from the straight line, in pixels
    contrast: float  # the median step across it, in grey levels
    skyline: float  # how far below the given line the first faint step is, in pixels

    @property
    def angle(self) -> float:
        return float(angles(self.ends))

    @property
    def is_crisp(self) -> bool:
        """Whether it is as straight and clear as the sea's."""
        return self.support > 0.7 and self.roughness < 0.3


def _strongest_path(votes: Array, along: Array) -> Array:
    """The row, in each piece, of the straight line that collects most votes."""
    rises = np.tan(np.radians(_TURNS))[:, None, None] * along
    paths = (np.arange(len(votes))[:, None] - rises).reshape(-1, _PIECES).astype(np.float32)
    pieces = np.tile(np.arange(_PIECES, dtype=np.float32), (len(paths), 1))
    collected = cv2.remap(votes**2, pieces, paths, cv2.INTER_LINEAR).sum(1)
    return paths[collected.argmax()]


def _peak_rows(steps: Array, path: Array) -> Array:
    """Where each piece's step near the path is, to a fraction of a row."""
    pieces = np.arange(_PIECES)
    nearby = (np.rint(path).astype(int) + _NEAR[:, None]).clip(1, len(steps) - 2)
    rows = nearby[steps[nearby, pieces].argmax(0), pieces]
    above, peak, below = (steps[rows + shift, pieces] for shift in (-1, 0, 1))
    curvature = np.maximum(2 * peak - above - below, 1e-6)
    return rows + ((below - above) / (2 * curvature)).clip(-1, 1)


def find_straight_edge(pixels: Array, line: Array, reach: float = 0.04) -> StraightEdge:
    """The best straight edge near a line, which is given in the picture's pixels.

    reach: how far to look on either side, as a share of the line's length.
    """
    length = max(1.0, float(np.linalg.norm(line[2:] - line[:2])))
    rows = 2 * max(4, round(reach * length)) + 1
    x, y = (line[:2] + line[2:]) / 2
    to_picture = Crop(x, y, length, rows, float(angles(line))).to_picture()
    strip = warp(pixels, to_picture, 8 * _PIECES, rows).astype(np.float32)
    means = cv2.resize(strip, (_PIECES, rows), interpolation=cv2.INTER_AREA)
    gradients = cv2.Sobel(means, -1, 0, 1, ksize=1)
    steps = np.linalg.norm(gradients, axis=-1)
    # Every piece has one vote, so that a short, strong edge cannot outweigh a long, faint one.
    votes = steps / (steps.max(0) + 2)

    along = (np.arange(_PIECES) + 0.5) / _PIECES - 0.5
    path = _strongest_path(votes, along * length)
    peaks = _peak_rows(steps, path)
    at_peaks = np.rint(peaks).astype(int), np.arange(_PIECES)
    basis = np.stack([np.ones(_PIECES), along])
    for _ in range(3):  # iteratively reweighted least squares
        residuals = peaks - path
        weighted = basis * (votes[at_peaks] ** 2 + 1e-3) / (1 + residuals**2) ** 2
        middle, rise = np.linalg.solve(weighted @ basis.T, weighted @ peaks)
        path = middle + rise * along

    profile = np.linalg.norm(np.median(gradients, axis=1), axis=-1)
    gaps = np.abs(peaks - path)
    left, right = (middle + np.array([-0.5, 0.5]) * rise + 0.5) / rows
    return StraightEdge(
        ends=transform(np.array([0, left, 1, right]), to_picture),
        support=float(np.mean((votes[at_peaks] > 0.5) & (gaps < 1))),
        roughness=float(np.median(gaps)),
        contrast=float(np.median(steps[at_peaks])),
        skyline=float(np.argmax(profile >= _FAINT * profile.max()) - rows // 2),
    )
