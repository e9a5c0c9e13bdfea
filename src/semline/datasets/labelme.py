"""LabelMe's JSON files, one beside each image: read lines or regions, and write predictions."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from PIL import Image, ImageDraw

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.files import read_json, write_json
from semline.datasets.records import Record, check_shape, parse_line, parse_number
from semline.geometry.lines import as_lines
from semline.photos.listing import is_hidden
from semline.photos.reading import picture_size

Parsed = TypeVar("Parsed")


def label_files(root: Path) -> list[Path]:
    found = (p for p in root.rglob("*") if p.suffix.lower() == ".json")
    return sorted(p for p in found if not any(map(is_hidden, p.relative_to(root).parts)))


def _kind_of(shape: dict[str, Any]) -> str:
    return str(shape.get("shape_type") or "polygon").strip().lower()


def _line_of(shape: dict[str, Any]) -> list[float]:
    kind, points = _kind_of(shape), shape["points"]
    if len(points) != 2 or kind not in ("line", "linestrip"):
        raise ValueError(f"is a {kind} of {len(points)} points; draw it with Create Line")
    return parse_line([*points[0], *points[1]])


def drawings(root: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The JSON files that are LabelMe's, with their contents."""
    for path in label_files(root):
        content = read_json(path)
        if (
            isinstance(content, dict)
            and isinstance(content.get("shapes"), list)
            and "imagePath" in content
        ):
            yield path, content


def image_of(path: Path, content: dict[str, Any]) -> Path:
    named = Path(str(content["imagePath"]).replace("\\", "/"))
    # A folder that was moved keeps its images beside the labels, whatever path they recorded.
    return path.parent / named if (path.parent / named).is_file() else path.parent / named.name


def _size_drawn_on(path: Path, content: dict[str, Any]) -> tuple[int, int]:
    width, height = picture_size(image_of(path, content))
    try:
        drawn = (
            round(parse_number(content.get("imageWidth") or width)),
            round(parse_number(content.get("imageHeight") or height)),
        )
    except ValueError as error:
        raise SemlineError(f"{path}: the image's size: {error}") from error
    if min(drawn) < 1:
        raise SemlineError(f"{path}: the image's size must be positive")
    return drawn


def _parse_shapes(
    path: Path, content: dict[str, Any], parse: Callable[[dict[str, Any]], Parsed]
) -> list[Parsed]:
    parsed = []
    for number, shape in enumerate(content["shapes"], 1):
        try:
            parsed.append(parse(shape))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise SemlineError(f"{path}, shape {number}: {error}") from error
    return parsed


def _read_file(root: Path, path: Path, content: dict[str, Any]) -> Record:
    lines = _parse_shapes(path, content, _line_of)
    labels = [str(shape.get("label")).strip().lower() for shape in content["shapes"]]
    primary = labels.index("primary") if "primary" in labels else None
    name = Path(os.path.relpath(image_of(path, content).resolve(), root.resolve())).as_posix()
    return Record(name, *_size_drawn_on(path, content), as_lines(lines), primary)


def read(root: Path) -> list[Record]:
    if records := [_read_file(root, path, content) for path, content in drawings(root)]:
        return records
    raise SemlineError(f"{root}: not a data set; none of its JSON files is from LabelMe")


def _region_of(shape: dict[str, Any]) -> tuple[str, Array]:
    kind = _kind_of(shape)
    points = np.array([[parse_number(x), parse_number(y)] for x, y in shape["points"]])
    if kind == "rectangle" and len(points) == 2:
        points = np.column_stack([points[[0, 1, 1, 0], 0], points[[0, 0, 1, 1], 1]])
    elif kind == "circle" and len(points) == 2:
        turns, radius = np.linspace(0, 2 * np.pi, 64), np.linalg.norm(points[1] - points[0])
        points = points[0] + radius * np.column_stack([np.cos(turns), np.sin(turns)])
    elif kind not in ("polygon", "rectangle") or len(points) < 3:
        raise ValueError(f"is a {kind} of {len(points)} points; draw it with Create Polygons")
    if not (name := " ".join(str(shape.get("label") or "").lower().split())):
        raise ValueError("has no label")
    return name, points


def paint_regions(path: Path, size: tuple[int, int] | None) -> tuple[Array, list[str]]:
    """[H, W] each pixel's shape, or -1, and the shapes' labels. Small shapes cover large ones."""
    content = read_json(path)
    drawn_on, image = _size_drawn_on(path, content), image_of(path, content)
    check_shape(image, picture_size(image), drawn_on)
    canvas, shapes = Image.new("I", size or drawn_on, -1), _parse_shapes(path, content, _region_of)
    for number in np.argsort([-np.ptp(points, axis=0).prod() for _, points in shapes]).tolist():
        corners = shapes[number][1] * canvas.size / drawn_on
        ImageDraw.Draw(canvas).polygon(corners.ravel().tolist(), number)
    return np.array(canvas), [name for name, _ in shapes]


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
