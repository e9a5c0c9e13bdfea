"""The predictions that the Deep Hough Transform's own code saves: a folder of STEM.npy.

Each is [N, 4]: y1, x1, y2, x2, as indices of pixels on the border of the picture that the code
was given: the image itself or, in its SEL benchmark, a copy of 400x400. No file says which.
"""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from semline.core.arrays import Array
from semline.core.errors import SemlineError, cause_of
from semline.datasets.records import Record
from semline.geometry.lines import as_lines, scale

OF_PRIMARY_LINE = ("auc_a", "auc_top")  # scores that it lacks, as its lines are in no order
_SQUARE = 400
_TOLERANCE = 2  # pixels between a line's end and the border, for rounding


def _read_lines(file: Path) -> Array:
    """[N, 4] of x1, y1, x2, y2, at the pixels' centres."""
    try:
        saved = np.array(np.lib.format.open_memmap(file, "r"), float)  # which never unpickles
    except (OSError, TypeError, ValueError) as error:
        raise SemlineError(f"{file}: not an array of numbers: {cause_of(error)}") from error
    if not saved.size:
        return as_lines([])
    if saved.shape[1:] != (4,):
        raise SemlineError(f"{file}: has the shape {saved.shape}, and not [N, 4]")
    y1, x1, y2, x2 = saved.T
    is_line = (x1 != x2) | (y1 != y2)  # one that only touches a corner is saved as a point
    return np.stack([x1, y1, x2, y2], axis=1)[is_line] + 0.5


def _ends_on_border(lines: Array, width: int, height: int) -> bool:
    x, y = lines.reshape(-1, 2).T
    depth_inside = np.min([x, y, width - x, height - y], axis=0)
    return bool((np.abs(depth_inside) <= _TOLERANCE).all())


def read_deep_hough(folder: Path, labels: list[Record]) -> list[Record]:
    """A prediction for each label that has a file."""
    stems = Counter(Path(label.image).stem for label in labels)
    records = []
    for label in labels:
        file = folder / f"{Path(label.image).stem}.npy"
        if file.is_file():
            if stems[file.stem] > 1:
                raise SemlineError(f"{file}: {stems[file.stem]} labelled images have that name")
            records.append(Record(label.image, label.width, label.height, _read_lines(file)))

    fits_images = all(_ends_on_border(r.lines, r.width, r.height) for r in records)
    fits_square = all(_ends_on_border(r.lines, _SQUARE, _SQUARE) for r in records)
    frames_differ = any(len(r.lines) and {r.width, r.height} != {_SQUARE} for r in records)
    if fits_images and not (fits_square and frames_differ):
        return records
    if fits_square and not fits_images:
        return [
            replace(r, lines=scale(r.lines, r.width / _SQUARE, r.height / _SQUARE)) for r in records
        ]
    either, other = ("both", "and") if fits_images else ("neither", "nor")
    raise SemlineError(
        f"{folder}: as y1, x1, y2, x2, its lines end on the border of {either} their images "
        f"{other} a {_SQUARE}x{_SQUARE} copy, so their scale is unknown; save them as JSON Lines"
    )
