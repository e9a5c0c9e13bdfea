"""Line metrics as the field's evaluators define them.

Each image is reduced to a row of counts. Scores are a function of the sum of those rows, so the
same code serves one process, many processes and the bootstrap.
"""

from collections import defaultdict

import numpy as np
from scipy.optimize import linear_sum_assignment

from semline.core.arrays import Array
from semline.geometry.cells import cut_frame_bits
from semline.geometry.lines import angle_between, to_frame
from semline.geometry.overlap import miou

TAUS = np.linspace(0.05, 0.95, 181)
EA_THRESHOLDS = np.linspace(0.01, 0.99, 99)
_EA_95 = 94
MOST_LINES = 500  # in an image: N lines cut it into up to N * N / 2 cells
RESAMPLES, _AT_ONCE = 1000, 100

# The layout of a row of counts.
_IMAGES, _PREDICTED, _TRUE, _WITH_LINES, _WITH_PRIMARY, _HIOU = range(6)
_MATCHED = slice(6, 6 + len(TAUS))
_PRIMARY = slice(_MATCHED.stop, _MATCHED.stop + len(TAUS))
_TOP = slice(_PRIMARY.stop, _PRIMARY.stop + len(TAUS))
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
    # A cell of either set is named by its side of each of that set's lines.
    shared: dict[tuple[int, int], float] = {}
    predicted_areas: dict[int, float] = defaultdict(float)
    true_areas: dict[int, float] = defaultdict(float)
    for cell, sides in cut_frame_bits(np.concatenate([predicted, true])):
        theirs, ours = divmod(sides, 1 << len(predicted))
        shared[ours, theirs] = area = cell.area
        predicted_areas[ours] += area
        true_areas[theirs] += area
    best: dict[tuple[str, int], float] = defaultdict(float)
    for (ours, theirs), area in shared.items():
        iou = area / (predicted_areas[ours] + true_areas[theirs] - area)
        for key in (("predicted", ours), ("true", theirs)):
            best[key] = max(best[key], iou)
    return sum(best.values()) / len(best)


def ea_scores(predicted: Array, true: Array) -> Array:
    """[N, M] agreement in angle and in the midpoint of the part inside the frame."""
    a, b = to_frame(predicted)[:, None], to_frame(true)[None]
    angle = angle_between(a, b)
    between_middles = (a[..., :2] + a[..., 2:] - b[..., :2] - b[..., 2:]) / 2
    distance = np.linalg.norm(between_middles, axis=-1)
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
    row[_IMAGES] = 1
    row[_PREDICTED] = len(predicted)
    row[_TRUE] = len(true)
    row[_WITH_LINES] = len(true) > 0
    row[_WITH_PRIMARY] = primary is not None
    row[_HIOU] = hiou(predicted, true)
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


def f_measure(precision: Array, recall: Array) -> Array:
    return 2 * precision * recall / np.maximum(precision + recall, 1e-12)


def scores(total: Array) -> dict[str, float]:
    """Every score, from 0 to 100. `auc_a` is absent where no label says which line is primary."""
    span = TAUS[-1] - TAUS[0]
    area = {name: np.trapezoid(curve, TAUS) / span for name, curve in curves(total).items()}
    ea_precision = total[_EA] / max(total[_PREDICTED], 1)
    ea_recall = total[_EA] / max(total[_TRUE], 1)
    ea_f = f_measure(ea_precision, ea_recall)
    shares = {
        "auc_a": area.get("accuracy"),
        "auc_p": area["precision"],
        "auc_r": area["recall"],
        "auc_f": f_measure(np.array(area["precision"]), np.array(area["recall"])),
        "hiou": total[_HIOU] / max(total[_IMAGES], 1),
        "ea_p": ea_precision.mean(),
        "ea_r": ea_recall.mean(),
        "ea_f": ea_f.mean(),
        "ea_f95": ea_f[_EA_95],
        "auc_top": area["top"],
    }
    return {name: 100 * float(share) for name, share in shares.items() if share is not None}


def resampled_scores(rows: Array) -> dict[str, Array]:
    """[RESAMPLES] of each score, from a bootstrap that is the same for any rows of one length."""
    rng, draws = np.random.default_rng(0), []
    for _ in range(RESAMPLES // _AT_ONCE):
        weights = rng.multinomial(len(rows), [1 / len(rows)] * len(rows), _AT_ONCE)
        draws += [scores(total) for total in weights @ rows]
    return {
        name: np.array([draw.get(name, np.nan) for draw in draws]) for name in scores(rows.sum(0))
    }


def interval(draws: Array | list[float], digits: int = 2) -> list[float]:
    """The middle 95%."""
    return list(np.nanpercentile(draws, [2.5, 97.5]).round(digits).tolist())


def intervals(rows: Array) -> dict[str, list[float]]:
    return {name: interval(draws) for name, draws in resampled_scores(rows).items()}
