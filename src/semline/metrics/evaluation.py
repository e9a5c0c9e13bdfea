"""Score saved predictions against a data set."""

import os
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import numpy as np

from semline.base.arrays import Array
from semline.datasets.layouts import read_split
from semline.datasets.records import Record, read_records
from semline.geometry.lines import as_lines
from semline.metrics import lines
from semline.metrics.horizon import horizon_scores
from semline.metrics.pairing import pair_records

StrPath = str | os.PathLike[str]


def count_lines(pairs: list[tuple[Record, Record]]) -> Array:
    return np.array([lines.count_image(p.unit_lines, t.unit_lines, t.primary) for p, t in pairs])


def summarise_lines(pairs: list[tuple[Record, Record]], rows: Array) -> dict[str, Any]:
    """The scores, their 95% intervals, and the scores of always drawing the centre line."""
    centre = as_lines([0, 0.5, 1, 0.5])
    floor = sum(lines.count_image(centre, true.unit_lines, true.primary) for _, true in pairs)

    def rounded(total: Any) -> dict[str, float]:
        return {name: round(value, 2) for name, value in lines.scores(total).items()}

    return {
        "auc_a": None,
        **rounded(rows.sum(0)),
        "images": len(pairs),
        "intervals": lines.intervals(rows),
        "centre_line": rounded(floor),
    }


def _pairs(predictions: StrPath, data: StrPath, split: str) -> list[tuple[Record, Record]]:
    return pair_records(read_records(Path(predictions)), read_split(Path(data), split))


def evaluate_lines(predictions: StrPath, data: StrPath, split: str = "test") -> dict[str, Any]:
    """Line scores from 0 to 100. `auc_a` is None where no label says which line is primary."""
    pairs = _pairs(predictions, data, split)
    return summarise_lines(pairs, count_lines(pairs))


def evaluate_horizon(
    predictions: StrPath, data: StrPath, split: str = "test", images: str = "*"
) -> dict[str, Any]:
    """Horizon AUC from 0 to 100 and the median angle error, beside those of the centre line.

    `images` is a pattern that limits the scoring to some of the labelled images.
    """
    pairs = _pairs(predictions, data, split)
    return horizon_scores([pair for pair in pairs if fnmatch(pair[1].image, images)])
