"""CDL (Ko, Jin and Kim, CVPR 2024): `SPLIT/Images/CLASS/` beside `SPLIT/Labels/CLASS/`."""

from pathlib import Path

from semline.datasets.records import Record, parse_line
from semline.datasets.rows import read_rows
from semline.geometry.lines import as_lines
from semline.photos.listing import images_in
from semline.photos.reading import picture_size


def splits(root: Path) -> list[str]:
    return [split for split in ("train", "test") if (root / split / "Labels").is_dir()]


def read(root: Path, split: str) -> list[Record]:
    images, records = root / split / "Images", []
    for path in images_in(images):
        labels = root / split / "Labels" / path.relative_to(images).with_suffix(".txt")
        lines = as_lines(read_rows(labels, parse_line))
        records.append(Record(path.relative_to(root).as_posix(), *picture_size(path), lines))
    # Its authors score only the images that have a line, so the same count here.
    return [record for record in records if split != "test" or len(record.lines)]
