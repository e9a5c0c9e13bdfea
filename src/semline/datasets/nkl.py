"""NKL (Zhao et al., TPAMI 2021): `Data/N.jpg` beside `N.txt`, listed in train.txt and val.txt."""

from pathlib import Path, PureWindowsPath

from semline.core.files import read_text
from semline.datasets.records import Record, parse_line, parse_number
from semline.datasets.rows import read_rows
from semline.geometry.lines import as_lines
from semline.photos.reading import picture_size

_LISTS = {"train": "train.txt", "test": "val.txt"}  # papers report on NKL's validation images


def splits(root: Path) -> list[str]:
    listed = [split for split, name in _LISTS.items() if (root / name).is_file()]
    return listed if (root / "Data").is_dir() else []


def _parse_lines(fields: list[str]) -> list[list[float]]:
    count, values = int(parse_number(fields[0])), fields[1:]
    if len(values) != 4 * count:
        raise ValueError(f"{count} lines need {4 * count} coordinates, not {len(values)}")
    return [parse_line(values[i : i + 4]) for i in range(0, len(values), 4)]


def read(root: Path, split: str) -> list[Record]:
    records = []
    for entry in read_text(root / _LISTS[split]).split():
        name = PureWindowsPath(entry).stem  # takes either kind of slash
        rows = read_rows(root / "Data" / f"{name}.txt", _parse_lines)
        image, lines = f"Data/{name}.jpg", as_lines([line for row in rows for line in row])
        records.append(Record(image, *picture_size(root / image), lines))
    return records
