"""Line metrics as the field's evaluators define them.

Each image is reduced to a row of counts. Scores are a function of the sum of those rows, so the
same code serves one process, many processes and the bootstrap.
"""

from collections import defaultdict

import numpy as np
from scipy.optimize import linear_sum_assignment

from semline.base.arrays import Array
from semline.geometry.cells import cut_frame
from semline.geometry.lines import angles, to_frame
from semline.geometry.overlap import miou

TAUS = np.linspace(0.05, 0.95, 181)
EA_THRESHOLDS = np.linspace(0.01, 0.99, 99)
_EA_95 = 94

# The layout of a row of counts.
_IMAGES, _PREDICTED, _TRUE, _WITH_LINES, _WITH_PRIMARY, _HIOU = range(6)
_MATCHED, _PRIMARY, _TOP = (slice(6 + i * len(TAUS), 6 + (i + 1) * len(TAUS)) for i in range(3))
_EA = slice(_TOP.stop, _TOP.stop + len(EA_THRESHOLDS))
ROW_LENGTH: int = _EA.stop


def _greedy_matches(overlaps: Array) -> Array:
    """The overlaps of a one-to-one matching that takes the best remaining pair each time."""
    overlaps, matched = overlaps.copy(), []
    for _ in range(min(overlaps.shape)):
        row, column = np.unravel_index(overlaps.argmax(), overlaps.shape)
        matched.append(overlaps[row, column])
        overlaps[row] = overlaps[:, column] = -1
    return np.array(matched)


def hiou(predicted: Array, true: Array) -> float:
    """Mean best IoU between the cells that the two sets of lines cut the frame into."""
    if not len(predicted):
        return float(not len(true))
    shared: dict[tuple[tuple[bool, ...], ...], float] = {}
    areas: list[dict[tuple[bool, ...], float]] = [defaultdict(float), defaultdict(float)]
    for cell in cut_frame(np.concatenate([predicted, true])):
        ours, theirs = cell.sides[: len(predicted)], cell.sides[len(predicted) :]
        shared[ours, theirs] = area = cell.area
        areas[0][ours] += area
        areas[1][theirs] += area
    best: dict[tuple[int, tuple[bool, ...]], float] = defaultdict(float)
    for (ours, theirs), area in shared.items():
        iou = area / (areas[0][ours] + areas[1][theirs] - area)
        best[0, ours], best[1, theirs] = max(best[0, ours], iou), max(best[1, theirs], iou)
    return sum(best.values()) / len(best)


def ea_scores(predicted: Array, true: Array) -> Array:
    """[N, M] agreement in angle and in the midpoint of the part inside the frame."""
    a, b = to_frame(predicted)[:, None], to_frame(true)[None]
    angle = np.abs((angles(a) - angles(b) + 90) % 180 - 90)
    distance = np.linalg.norm((a[..., :2] + a[..., 2:] - b[..., :2] - b[..., 2:]) / 2, axis=-1)
    return np.nan_to_num(((1 - angle / 90) * (1 - distance).clip(0)) ** 2)


def _ea_matches(scores: Array) -> Array:
    """The size of a maximum matching at each threshold."""
    # The matching only changes when another pair passes the threshold.
    passing = scores >= EA_THRESHOLDS[:, None, None]
    _, first, inverse = np.unique(passing.sum((1, 2)), return_index=True, return_inverse=True)
    sizes = [pairs[linear_sum_assignment(pairs, maximize=True)].sum() for pairs in passing[first]]
    return np.array(sizes)[inverse]


def count_image(predicted: Array, true: Array, primary: int | None) -> Array:
    """One image's row. Lines are in the unit square, and the first prediction is its primary."""
    row = np.zeros(ROW_LENGTH)
    row[:6] = (
        1,
        len(predicted),
        len(true),
        len(true) > 0,
        primary is not None,
        hiou(predicted, true),
    )
    if len(predicted) and len(true):
        overlaps = miou(predicted, true)
        row[_MATCHED] = (_greedy_matches(overlaps)[:, None] > TAUS).sum(0)
        row[_TOP] = overlaps[0].max() > TAUS
        row[_EA] = _ea_matches(ea_scores(predicted, true))
        if primary is not None:
            row[_PRIMARY] = overlaps[0, primary] > TAUS
    return row


def curves(total: Array) -> dict[str, Array]:
    """Figure 9's curves over TAUS, from 0 to 1, given the sum of the rows."""
    shares = {
        "accuracy": total[_PRIMARY] / max(total[_WITH_PRIMARY], 1),
        "precision": total[_MATCHED] / max(total[_PREDICTED], 1),
        "recall": total[_MATCHED] / max(total[_TRUE], 1),
        "top": total[_TOP] / max(total[_WITH_LINES], 1),
    }
    if not total[_WITH_PRIMARY]:
        del shares["accuracy"]
    return shares


def _harmonic_mean(a: Array, b: Array) -> Array:
    return 2 * a * b / np.maximum(a + b, 1e-12)


def scores(total: Array) -> dict[str, float]:
    """Every score, from 0 to 100. `auc_a` is absent where no label says which line is primary."""
    span = TAUS[-1] - TAUS[0]
    area = {name: np.trapezoid(curve, TAUS) / span for name, curve in curves(total).items()}
    precision, recall = total[_EA] / max(total[_PREDICTED], 1), total[_EA] / max(total[_TRUE], 1)
    f_measure = _harmonic_mean(precision, recall)
    shares = {
        "auc_a": area.get("accuracy"),
        "auc_p": area["precision"],
        "auc_r": area["recall"],
        "auc_f": _harmonic_mean(np.array(area["precision"]), np.array(area["recall"])),
        "hiou": total[_HIOU] / max(total[_IMAGES], 1),
        "ea_p": precision.mean(),
        "ea_r": recall.mean(),
        "ea_f": f_measure.mean(),
        "ea_f95": f_measure[_EA_95],
        "auc_top": area["top"],
    }
    return {name: 100 * float(share) for name, share in shares.items() if share is not None}


def intervals(rows: Array, resamples: int = 1000) -> dict[str, list[float]]:
    """95% percentile intervals from a seeded bootstrap over images."""
    weights = np.random.default_rng(0).multinomial(
        len(rows), [1 / len(rows)] * len(rows), resamples
    )
    draws = [scores(total) for total in weights @ rows]
    return {
        name: np.percentile([d[name] for d in draws if name in d], [2.5, 97.5]).round(2).tolist()
        for name in scores(rows.sum(0))
    }
