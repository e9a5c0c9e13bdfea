"""`labels.csv`: a line on each row, or empty coordinates for an image that has none."""

import os
import unicodedata
from pathlib import Path, PurePosixPath

from semline.datasets.cells import decimal_marks, parse_coordinate, translate_truth_value
from semline.datasets.records import COORDINATES, Record, parse_line, parse_primary
from semline.datasets.spreadsheet import read_sheet
from semline.geometry.lines import as_lines
from semline.photos.reading import picture_size

_COLUMNS = ("image", *COORDINATES)


def _find_image(folder: Path, cell: str) -> str:
    """Its path as the disk spells it. macOS stores an accent apart from its letter."""
    name = PurePosixPath(cell.replace("\\", "/")).as_posix()
    for spelling in (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)):
        if os.path.isfile(folder / spelling):  # noqa: PTH113, as Path raises for a long name
            return spelling
    raise ValueError(f"there is no image {cell!r} in {folder}")


def read(path: Path) -> list[Record]:
    lines: dict[str, list[list[float]]] = {}
    primaries: dict[str, int] = {}
    marks = decimal_marks(
        row[key] for row in read_sheet(path, _COLUMNS, dict) for key in COORDINATES
    )

    def add(row: dict[str, str]) -> None:
        image = _find_image(path.parent, row["image"])
        is_primary = parse_primary([translate_truth_value(row.get("primary", ""))]) is not None
        drawn = lines.setdefault(image, [])
        if any(row[key] for key in COORDINATES):
            drawn.append(parse_line(parse_coordinate(row[key], marks) for key in COORDINATES))
            if is_primary and drawn[primaries.setdefault(image, len(drawn) - 1)] != drawn[-1]:
                raise ValueError(f"{image} already has a primary line; mark one")

    read_sheet(path, _COLUMNS, add)
    return [
        Record(image, *picture_size(path.parent / image), as_lines(drawn), primaries.get(image))
        for image, drawn in lines.items()
    ]
