"""Horizon Lines in the Wild (Workman, Zhai and Jacobs, BMVC 2016)."""

from pathlib import Path

from semline.base.errors import SemlineError
from semline.base.files import read_text
from semline.datasets.records import Record, parse_line
from semline.geometry.lines import as_lines
from semline.images.reading import picture_size


def splits(root: Path) -> list[str]:
    names = [
        split for split in ("train", "val", "test") if (root / "split" / f"{split}.txt").is_file()
    ]
    return names if (root / "metadata.csv").is_file() else []


def read_horizons(path: Path) -> dict[str, list[float]]:
    """Each image's horizon as the file has it: from the image's centre, with y up."""
    horizons = {}
    for number, text in enumerate(read_text(path).splitlines(), 1):
        try:
            if text.strip():
                name, *values = text.rsplit(",", 4)
                horizons[name] = parse_line(values)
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
        width, height = picture_size(root / "images" / name)
        line = as_lines(horizons[name]) * [1, -1, 1, -1] + [width / 2, height / 2] * 2
        records.append(Record(f"images/{name}", width, height, line, primary=0))
    return records
