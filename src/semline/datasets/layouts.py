"""Recognise a data set by its files, and read it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from semline.datasets import cdl, hlw, labelme, nkl, sel, table
from semline.datasets.records import Record, read_records
from semline.errors import SemlineError
from semline.images.reading import read_picture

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


def read_split(root: Path, split: str) -> list[Record]:
    """One split. A data set without splits is all of them."""
    readers = _readers(root)
    read = readers.get(split) or readers.get(ALL)
    if read is None:
        raise SemlineError(f"{root}: has no split {split!r}, only {', '.join(readers)}")
    return read()


def check_record(root: Path, record: Record) -> None:
    """Decode the image, and make sure that the labels fit it."""
    path = root / record.image
    picture = read_picture(path, 32)
    # A resized copy is fine, since lines scale with it. A turned or cropped one is not.
    if abs(picture.width / picture.height * record.height / record.width - 1) > 0.02:
        raise SemlineError(
            f"{path}: is {picture.width}x{picture.height}, "
            f"but its labels are for {record.width}x{record.height}"
        )
