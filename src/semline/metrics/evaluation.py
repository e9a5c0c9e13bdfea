"""Score saved predictions against a data set."""

from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import numpy as np

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.files import StrPath
from semline.datasets.layouts import is_published_layout, read_split
from semline.datasets.records import Record, read_records
from semline.metrics import lines
from semline.metrics.horizon import CENTRE_LINE, horizon_scores
from semline.metrics.pairing import pair_records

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


def read_pairs(
    predictions: StrPath,
    data: StrPath,
    split: str,
    unmatched: str,
    by_name: bool,
    images: str = "*",
) -> Pairs:
    labels = read_split(Path(data), split)
    if not any(fnmatch(label.image, images) for label in labels):
        which = f" that matches {images}" if labels else ""
        raise SemlineError(f"{data}: has no labelled image{which}")
    return pair_records(
        read_records(Path(predictions)),
        labels,
        unmatched,
        by_name or is_published_layout(Path(data)),  # there, a file's name is its image's id
        lambda label: fnmatch(label.image, images),
    )


def evaluate_lines(
    predictions: StrPath,
    data: StrPath,
    split: str = "test",
    *,
    unmatched: str = "stop",
    by_name: bool = False,
) -> dict[str, Any]:
    """Line scores from 0 to 100. `auc_a` is None where no label says which line is primary.

    unmatched: for a labelled image with no prediction, "stop", "skip" it, or count it as a "miss".
    by_name: also pair equal file names in different folders.
    """
    pairs = read_pairs(predictions, data, split, unmatched, by_name)
    return summarise_lines(pairs, count_lines(pairs))


def evaluate_horizon(
    predictions: StrPath,
    data: StrPath,
    split: str = "test",
    images: str = "*",
    *,
    unmatched: str = "stop",
    by_name: bool = False,
) -> dict[str, Any]:
    """Horizon AUC from 0 to 100 and the median angle error, beside those of the centre line.

    `images` is a pattern that limits the scoring. See `evaluate_lines` for the rest.
    """
    return horizon_scores(read_pairs(predictions, data, split, unmatched, by_name, images))
