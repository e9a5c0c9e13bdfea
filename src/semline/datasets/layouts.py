"""Recognise a data set by its files, and read it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from semline.base.errors import SemlineError
from semline.datasets import cdl, hlw, labelme, nkl, sel, table
from semline.datasets.records import Record, check_shape, read_records
from semline.images.reading import read_picture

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


def read_splits(root: Path) -> dict[str, list[Record]]:
    return {split: read() for split, read in _readers(root).items()}


def choose_split(root: Path, splits: Mapping[str, Split], name: str) -> Split:
    """A data set without splits is all of them."""
    if name not in splits and ALL not in splits:
        raise SemlineError(f"{root}: has no split {name!r}, only {', '.join(splits)}")
    return splits[name if name in splits else ALL]


def read_split(root: Path, split: str) -> list[Record]:
    return choose_split(root, _readers(root), split)()


def check_record(root: Path, record: Record) -> None:
    """Decode the image, and make sure that the labels fit it."""
    path = root / record.image
    picture = read_picture(path, 32)
    check_shape(path, (picture.width, picture.height), (record.width, record.height))
