"""`labels.csv`: a line on each row, or empty coordinates for an image that has none."""

from pathlib import Path

from semline.datasets.records import COORDINATES, Record, parse_line
from semline.datasets.spreadsheet import parse_decimal, read_sheet
from semline.geometry.lines import as_lines
from semline.images.reading import picture_size

_YES, _NO = ("1", "1.0", "true", "yes", "y", "x"), ("", "0", "0.0", "false", "no", "n")


def read(path: Path) -> list[Record]:
    lines: dict[str, list[list[float]]] = {}
    primaries: dict[str, int] = {}

    def add(row: dict[str, str]) -> None:
        image, mark = row["image"].replace("\\", "/"), row.get("primary", "").lower()
        if image not in lines and not (path.parent / image).is_file():
            raise ValueError(f"there is no image {image!r} in {path.parent}")
        if mark not in _YES + _NO:
            raise ValueError(f"primary is {row['primary']!r}; write yes or no")
        own = lines.setdefault(image, [])
        if any(row[key] for key in COORDINATES):
            if mark in _YES:
                primaries.setdefault(image, len(own))
            own.append(parse_line(parse_decimal(row[key]) for key in COORDINATES))

    read_sheet(path, ("image", *COORDINATES), add)
    return [
        Record(image, *picture_size(path.parent / image), as_lines(own), primaries.get(image))
        for image, own in lines.items()
    ]
