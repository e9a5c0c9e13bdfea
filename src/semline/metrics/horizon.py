"""The horizon measure of the HLW benchmark."""

from typing import Any

import numpy as np

from semline.base.arrays import Array
from semline.base.errors import SemlineError
from semline.datasets.records import Record
from semline.geometry.lines import angles, scale

_WORST_GAP = 0.25  # of the image's height
_CENTRE = np.array([0, 0.5, 1, 0.5])


def _border_heights(line: Array) -> Array:
    x1, y1, x2, y2 = line
    with np.errstate(divide="ignore", invalid="ignore"):
        return y1 + (np.array([0, 1]) - x1) * (y2 - y1) / (x2 - x1)


def _errors(line: Array | None, label: Record) -> tuple[float, float]:
    """Credit from 0 to 1, and the error in degrees. No line has the worst of both."""
    if line is None:
        return 0, 90
    true = label.unit_lines[label.primary or 0]
    gap = np.nan_to_num(np.abs(_border_heights(line) - _border_heights(true)).max(), nan=1)
    ours, theirs = angles(scale(np.stack([line, true]), label.width, label.height))
    return max(0, 1 - min(gap, 1) / _WORST_GAP), abs((ours - theirs + 90) % 180 - 90)


def horizon_scores(pairs: list[tuple[Record, Record]]) -> dict[str, Any]:
    pairs = [(prediction, label) for prediction, label in pairs if len(label.lines)]
    if not pairs:
        raise SemlineError("no image of this data set has a labelled horizon")

    def summary(errors: list[tuple[float, float]]) -> dict[str, float]:
        credit, degrees = np.array(errors).T
        return {
            "auc": round(100 * float(credit.mean()), 2),
            "median_angle_error": round(float(np.median(degrees)), 3),
        }

    return {
        **summary([_errors(next(iter(p.unit_lines), None), label) for p, label in pairs]),
        "images": len(pairs),
        "centre_line": summary([_errors(_CENTRE, label) for _, label in pairs]),
    }
