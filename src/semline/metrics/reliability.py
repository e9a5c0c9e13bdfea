"""The calibration of scores: how often people marked the lines that have a given score."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from semline.core.arrays import Array
from semline.datasets.records import Record
from semline.detection.decoding import score_logits
from semline.geometry.overlap import miou

SAME_LINE = 0.85  # the mIoU above which the SLNet paper takes two lines for one
_BINS = (0.1, 0.25, 0.45, 0.65, 0.85)
_PRIOR = 0.5  # the pull towards leaving scores as they are, for sets with few lines


def is_marked(found: Array, true: Array) -> Array:
    """[N] for unit-square lines, best first. A label goes to the first line that matches it."""
    marked, overlaps = np.zeros(len(found), bool), miou(found, true)
    for index, row in enumerate(overlaps):
        if row.max(initial=0) > SAME_LINE:
            marked[index] = True
            overlaps[:, row.argmax()] = 0
    return marked


def scores_and_marks(pairs: Sequence[tuple[Record, Record]]) -> tuple[Array, Array]:
    """Of every predicted line in (prediction, label) pairs: its score, and whether it is marked."""
    scores = [found.weights for found, _ in pairs]
    marks = [is_marked(found.unit_lines, true.unit_lines) for found, true in pairs]
    return np.concatenate(scores), np.concatenate(marks)


def fit_calibration(scores: Array, marked: Array) -> tuple[float, float]:
    """The slope and intercept, on the scores' logits, of Platt's scaling."""
    logits, signs = score_logits(scores), np.where(marked, 1, -1)

    def loss(parameters: Array) -> float:
        slope, intercept = parameters
        log_likelihood = log_expit(signs * (slope * logits + intercept)).sum()
        return float(_PRIOR * np.square(parameters - [1, 0]).sum() - log_likelihood)

    slope, intercept = minimize(loss, [1, 0], bounds=[(0.1, None), (None, None)]).x.round(2)
    return float(slope), float(intercept)


def reliability(scores: Array, marked: Array) -> list[dict[str, float]]:
    """For each range of scores that has lines: their number, mean score and share marked."""
    bins = np.digitize(scores, _BINS)
    return [
        {
            "lines": int(np.sum(bins == index)),
            "score": round(float(scores[bins == index].mean()), 3),
            "marked": round(float(marked[bins == index].mean()), 3),
        }
        for index in np.unique(bins)
    ]


def calibration_error(table: list[dict[str, float]]) -> float:
    """The expected calibration error of a `reliability` table."""
    gaps = [abs(row["score"] - row["marked"]) for row in table]
    return round(float(np.average(gaps, weights=[row["lines"] for row in table])), 3)
