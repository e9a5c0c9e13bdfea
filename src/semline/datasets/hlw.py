"""Horizon Lines in the Wild (Workman, Zhai and Jacobs, BMVC 2016)."""

import re
from collections.abc import Sequence
from pathlib import Path

from semline.core.errors import SemlineError
from semline.core.files import read_text
from semline.datasets.records import Record, parse_line, parse_number
from semline.geometry.lines import as_lines
from semline.photos.reading import picture_size

_SIZED_NAME = re.compile(r"(.*), *([1-9][\d.]*), *([1-9][\d.]*)")


def splits(root: Path) -> list[str]:
    names = [
        split for split in ("train", "val", "test") if (root / "split" / f"{split}.txt").is_file()
    ]
    return names if (root / "metadata.csv").is_file() else []


def read_horizons(path: Path) -> dict[str, list[float]]:
    """Each image's horizon as the file has it: from the image's centre, with y up.

    Version 2 has the image's height and width before the line, and they follow it here.
    """
    horizons = {}
    for number, text in enumerate(read_text(path).splitlines(), 1):
        try:
            if text.strip():
                name, *line = text.rsplit(",", 4)
                size: Sequence[str] = ()
                if sized := _SIZED_NAME.fullmatch(name):
                    name, *size = sized.groups()
                horizons[name] = parse_line(line) + [parse_number(side) for side in size]
        except ValueError as error:
            raise SemlineError(f"{path}, row {number}: {error}") from error
    return horizons


def read(root: Path, split: str) -> list[Record]:
    if not (root / "images").is_dir():
        raise SemlineError(f"{root / 'images'}: missing; HLW's authors send the images on request")
    horizons, records = read_horizons(root / "metadata.csv"), []
    for name in filter(
        None, map(str.strip, read_text(root / "split" / f"{split}.txt").splitlines())
    ):
        if name not in horizons:
            raise SemlineError(f"{root / 'metadata.csv'}: has no row for {name}")
        ends, size = horizons[name][:4], horizons[name][4:]
        width, height = map(round, size[::-1]) if size else picture_size(root / "images" / name)
        line = as_lines(ends) * [1, -1, 1, -1] + [width / 2, height / 2] * 2
        records.append(Record(f"images/{name}", width, height, line, primary=0))
    return records
