"""LabelMe's JSON files, one beside each image: read them, and write predictions as them."""

import os
from pathlib import Path
from typing import Any

from semline.datasets.records import Record, parse_line
from semline.errors import SemlineError
from semline.files import read_json, write_json
from semline.geometry.lines import as_lines
from semline.images.reading import picture_size


def label_files(root: Path) -> list[Path]:
    found = (p for p in root.rglob("*") if p.suffix.lower() == ".json")
    return sorted(p for p in found if not any(part[0] == "." for part in p.relative_to(root).parts))


def _line_of(shape: dict[str, Any]) -> list[float]:
    kind, points = shape.get("shape_type", "polygon"), shape["points"]
    if len(points) != 2 or kind not in ("line", "linestrip"):
        raise ValueError(f"is a {kind} of {len(points)} points; draw it with Create Line")
    return parse_line([*points[0], *points[1]])


def _read_file(root: Path, path: Path, content: dict[str, Any]) -> Record:
    lines, primary = [], None
    for number, shape in enumerate(content["shapes"]):
        try:
            lines.append(_line_of(shape))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise SemlineError(f"{path}, shape {number + 1}: {error}") from error
        if primary is None and str(shape.get("label")).strip().lower() == "primary":
            primary = number
    named = Path(str(content["imagePath"]).replace("\\", "/"))
    # A folder that was moved keeps its images beside the labels, whatever path they recorded.
    image = path.parent / named if (path.parent / named).is_file() else path.parent / named.name
    width, height = picture_size(image)
    drawn_on = content.get("imageWidth") or width, content.get("imageHeight") or height
    name = Path(os.path.relpath(image.resolve(), root.resolve())).as_posix()
    return Record(name, *drawn_on, as_lines(lines), primary)


def read(root: Path) -> list[Record]:
    contents = ((path, read_json(path)) for path in label_files(root))
    records = [
        _read_file(root, path, content)
        for path, content in contents
        if isinstance(content, dict)
        and isinstance(content.get("shapes"), list)
        and "imagePath" in content
    ]
    if not records:
        raise SemlineError(f"{root}: not a data set; none of its JSON files is from LabelMe")
    return records


def write(path: Path, record: Record, image: Path) -> None:
    """Save a prediction for correcting in LabelMe. Its first line is labelled `primary`."""
    shapes: list[dict[str, Any]] = [
        {
            "label": "line" if i else "primary",
            "points": [line[:2], line[2:]],
            "shape_type": "line",
            "flags": {},
        }
        for i, line in enumerate(record.lines.tolist())
    ]
    content: dict[str, Any] = {
        "version": "5.0.0",
        "flags": {},
        "shapes": shapes,
        "imagePath": Path(os.path.relpath(image.resolve(), path.parent.resolve())).as_posix(),
        "imageData": None,
        "imageWidth": record.width,
        "imageHeight": record.height,
    }
    write_json(path, content)
