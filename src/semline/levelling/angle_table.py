"""Read the angles that a user gives in a spreadsheet."""

from pathlib import Path


def read_angles(path: Path) -> dict[str, float | None]:
    """A CSV file with the columns `image` and `angle`. An empty angle is left to semline."""
    from semline.datasets.cells import parse_decimal
    from semline.datasets.spreadsheet import read_sheet

    angles: dict[str, float | None] = {}

    def add(row: dict[str, str]) -> None:
        text, image = row["angle"].rstrip("\N{DEGREE SIGN} "), row["image"]
        if not text:
            angles.setdefault(image, None)
        elif angles.get(image) in (None, angle := parse_decimal(text)):
            angles[image] = angle
        else:
            raise ValueError(f"{image} already has another angle")

    read_sheet(path, ("image", "angle"), add)
    return angles
