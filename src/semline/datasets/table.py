"""`labels.csv`: a line on each row, or empty coordinates for an image that has none."""

from pathlib import Path, PurePosixPath

from semline.datasets.records import COORDINATES, Record, parse_line, parse_primary
from semline.datasets.spreadsheet import parse_decimal, read_sheet
from semline.geometry.lines import as_lines
from semline.photos.reading import picture_size


def read(path: Path) -> list[Record]:
    lines: dict[str, list[list[float]]] = {}
    primaries: dict[str, int] = {}

    def add(row: dict[str, str]) -> None:
        image = PurePosixPath(row["image"].replace("\\", "/")).as_posix()
        if image not in lines and not (path.parent / image).is_file():
            raise ValueError(f"there is no image {image!r} in {path.parent}")
        is_primary = parse_primary([row.get("primary")]) is not None
        drawn = lines.setdefault(image, [])
        if any(row[key] for key in COORDINATES):
            drawn.append(parse_line(parse_decimal(row[key]) for key in COORDINATES))
            if is_primary and drawn[primaries.setdefault(image, len(drawn) - 1)] != drawn[-1]:
                raise ValueError(f"{image} already has a primary line; mark one")

    read_sheet(path, ("image", *COORDINATES), add)
    return [
        Record(image, *picture_size(path.parent / image), as_lines(drawn), primaries.get(image))
        for image, drawn in lines.items()
    ]
