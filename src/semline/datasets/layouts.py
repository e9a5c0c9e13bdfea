"""Recognise a data set by its files, and read it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from semline.core.errors import SemlineError
from semline.datasets import cdl, hlw, labelme, nkl, sel, table
from semline.datasets.records import (
    Record,
    check_pixels,
    check_shape,
    read_records,
    without_repeats,
)
from semline.datasets.splits import hold_out, hold_out_fold
from semline.photos.reading import read_picture

Split = TypeVar("Split")
ALL = "all"  # the one split of a data set that has none
_PUBLISHED = (sel, nkl, cdl, hlw)


def is_published_layout(root: Path) -> bool:
    return any(layout.splits(root) for layout in _PUBLISHED)


def _readers(root: Path) -> dict[str, Callable[[], list[Record]]]:
    if not root.is_dir():
        raise SemlineError(f"{root}: no such folder")
    files = {path.name.lower(): path for path in root.iterdir()}
    if "labels.jsonl" in files:
        return {ALL: partial(read_records, files["labels.jsonl"])}
    for layout in _PUBLISHED:
        if splits := layout.splits(root):
            return {split: partial(layout.read, root, split) for split in splits}
    if "labels.csv" in files:
        return {ALL: partial(table.read, files["labels.csv"])}
    if labelme.label_files(root):
        return {ALL: partial(labelme.read, root)}
    raise SemlineError(
        f"{root}: not a data set; expected labels.jsonl, labels.csv, LabelMe files, "
        "or the layout of SEL, NKL, CDL or HLW"
    )


def _without_repeated_lines(record: Record) -> Record:
    """A line that was saved twice could be found only once, and would count as a miss."""
    ends = [frozenset([(x1, y1), (x2, y2)]) for x1, y1, x2, y2 in record.lines.tolist()]
    firsts: dict[object, int] = {}
    for index, line in enumerate(ends):
        firsts.setdefault(line, index)
    if len(firsts) == len(ends):
        return record
    kept = list(firsts.values())
    primary = None if record.primary is None else kept.index(firsts[ends[record.primary]])
    scores = None if record.scores is None else record.scores[kept]
    return replace(record, lines=record.lines[kept], primary=primary, scores=scores)


def _checked(root: Path, records: list[Record]) -> list[Record]:
    try:
        for record in records:
            check_pixels(record)
        return [_without_repeated_lines(record) for record in without_repeats(records)]
    except ValueError as error:
        raise SemlineError(f"{root}: {error}") from error


def read_splits(root: Path) -> dict[str, list[Record]]:
    return {split: _checked(root, read()) for split, read in _readers(root).items()}


def complete_splits(
    root: Path, validation: float, test: float, seed: int, fold: int | None = None, folds: int = 0
) -> dict[str, list[Record]]:
    """train, val and test. Those that the data set lacks are held out from its training images.

    With `fold`, the test split is that part of the training images, and the true one is unused.
    """
    splits = read_splits(root)
    if ALL in splits:
        splits["train"] = splits.pop(ALL)

    def set_aside(name: str, divide: Callable[[list[Record]], tuple[Any, Any]]) -> None:
        records = sorted(splits.get("train", []), key=lambda record: record.image)
        splits["train"], splits[name] = divide(records) if records else ([], [])

    if "test" not in splits:
        set_aside("test", partial(hold_out, share=test, seed=seed))
    if fold is not None:
        set_aside("test", partial(hold_out_fold, fold=fold, folds=folds, seed=seed))
    if "val" not in splits and validation:
        set_aside("val", partial(hold_out, share=validation, seed=seed))
    if not splits.get("train") or not all(splits.values()):
        raise SemlineError(f"{root}: too few images for training, validation and test splits")
    return {"val": [], **splits}


def own_splits(root: Path) -> list[str]:
    return list(_readers(root))


def choose_split(root: Path, splits: Mapping[str, Split], name: str) -> Split:
    """A data set without splits is its own test split."""
    if name == "test" and ALL in splits:
        return splits[ALL]
    if name not in splits:
        raise SemlineError(f"{root}: has no split {name!r}, only {', '.join(splits)}")
    return splits[name]


def read_split(root: Path, split: str) -> list[Record]:
    return _checked(root, choose_split(root, _readers(root), split)())


def check_record(root: Path, record: Record) -> None:
    """Decode the image, and make sure that the labels fit it."""
    path = root / record.image
    picture = read_picture(path, 32)
    check_shape(path, (picture.width, picture.height), (record.width, record.height))
