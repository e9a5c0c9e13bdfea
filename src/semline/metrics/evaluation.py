"""The line scores of predictions that are paired with their labels."""

from typing import Any

import numpy as np

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.datasets.records import Record
from semline.metrics import lines
from semline.metrics.horizon import CENTRE_LINE

Pairs = list[tuple[Record, Record]]  # a prediction and its label


def count_lines(pairs: Pairs) -> Array:
    for record in (record for pair in pairs for record in pair):
        if len(record.lines) > lines.MOST_LINES:
            raise SemlineError(
                f"{record.image}: has {len(record.lines)} lines; the limit is {lines.MOST_LINES}"
            )
    return np.array([lines.count_image(p.unit_lines, t.unit_lines, t.primary) for p, t in pairs])


def rounded_scores(total: Array) -> dict[str, float]:
    return {name: round(value, 2) for name, value in lines.scores(total).items()}


def summarise_lines(pairs: Pairs, rows: Array) -> dict[str, Any]:
    """The scores, their 95% intervals, and the scores of always drawing the centre line."""
    floor = [
        lines.count_image(CENTRE_LINE[None], true.unit_lines, true.primary) for _, true in pairs
    ]
    return {
        "auc_a": None,
        **rounded_scores(rows.sum(0)),
        "images": len(pairs),
        "intervals": lines.intervals(rows),
        "centre_line": rounded_scores(np.sum(floor, 0)),
    }
