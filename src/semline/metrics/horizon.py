"""The horizon measure of the HLW benchmark."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.datasets.records import Record
from semline.geometry.lines import angle_between, scale

_WORST_GAP = 0.25  # of the image's height
CLOSE_GAP = 0.05  # the gap within which a horizon's confidence counts it as right
CENTRE_LINE = np.array([0, 0.5, 1, 0.5])


def _border_heights(line: Array) -> Array:
    x1, y1, x2, y2 = line
    with np.errstate(divide="ignore", invalid="ignore"):
        return y1 + (np.array([0, 1]) - x1) * (y2 - y1) / (x2 - x1)


def horizon_gap(line: Array | None, true: Array | None) -> float:
    """The larger gap between two unit-square lines at the side borders, up to the worst."""
    if line is None or true is None:
        return _WORST_GAP
    gap = np.abs(_border_heights(line) - _border_heights(true)).max()
    return float(np.fmin(gap, _WORST_GAP))


def horizon_auc(gaps: ArrayLike) -> float:
    return round(100 * float(1 - np.mean(np.asarray(gaps)) / _WORST_GAP), 2)


def _errors(line: Array | None, label: Record) -> tuple[float, float]:
    """The gap, and the error in degrees. No line has the worst of both."""
    if line is None:
        return _WORST_GAP, 90
    true = label.unit_lines[label.primary or 0]
    in_pixels = scale(np.stack([line, true]), label.width, label.height)
    return horizon_gap(line, true), float(angle_between(*in_pixels))


def horizon_scores(pairs: list[tuple[Record, Record]]) -> dict[str, Any]:
    pairs = [(prediction, label) for prediction, label in pairs if len(label.lines)]
    if not pairs:
        raise SemlineError("no image of this data set has a labelled horizon")

    def summary(errors: list[tuple[float, float]]) -> dict[str, float]:
        gaps, degrees = np.array(errors).T
        return {
            "auc": horizon_auc(gaps),
            "median_angle_error": round(float(np.median(degrees)), 3),
        }

    return {
        **summary([_errors(next(iter(p.unit_lines), None), label) for p, label in pairs]),
        "images": len(pairs),
        "centre_line": summary([_errors(CENTRE_LINE, label) for _, label in pairs]),
    }
