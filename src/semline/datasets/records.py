"""An image with its lines, and the JSON Lines format that labels and predictions share."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from semline.base.arrays import Array
from semline.base.errors import SemlineError
from semline.base.files import read_text, write_text
from semline.geometry.lines import as_lines, scale

COORDINATES = ("x1", "y1", "x2", "y2")


@dataclass(frozen=True)
class Record:
    image: str  # relative to the data set's folder, with forward slashes
    width: int
    height: int
    lines: Array  # [N, 4] in pixels
    primary: int | None = None
    scores: Array | None = None

    @property
    def unit_lines(self) -> Array:
        return scale(self.lines, 1 / self.width, 1 / self.height)

    def to_row(self) -> dict[str, Any]:
        lines: list[dict[str, Any]] = [
            dict(zip(COORDINATES, line, strict=True)) for line in self.lines.round(2).tolist()
        ]
        if self.scores is not None:
            for line, score in zip(lines, self.scores.tolist(), strict=True):
                line["score"] = round(score, 4)
        if self.primary is not None:
            lines[self.primary]["primary"] = True
        return {"image": self.image, "width": self.width, "height": self.height, "lines": lines}


def check_shape(image: Path, size: tuple[int, int], labelled: tuple[int, int]) -> None:
    """A resized copy is fine, since labels scale with it. A turned or cropped one is not."""
    if abs(size[0] / size[1] * labelled[1] / labelled[0] - 1) > 0.02:
        raise SemlineError(
            f"{image}: is {size[0]}x{size[1]}, but its labels are for {labelled[0]}x{labelled[1]}"
        )


def parse_number(value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{value!r} is not a number")
    return number


def parse_line(values: Iterable[Any]) -> list[float]:
    """Four coordinates. Raises ValueError with the cause, for the reader to add the place."""
    line = [parse_number(value) for value in values]
    if len(line) != 4:
        raise ValueError(f"a line needs 4 coordinates, not {len(line)}")
    if line[:2] == line[2:]:
        raise ValueError("a line needs two different points")
    return line


def _from_row(row: Any) -> Record:
    if not isinstance(row, dict) or not isinstance(row["lines"], list):
        raise ValueError('expected {"image": ..., "width": ..., "height": ..., "lines": [...]}')
    lines = row["lines"]
    if not all(isinstance(line, dict) for line in lines):
        raise ValueError('each line is {"x1": ..., "y1": ..., "x2": ..., "y2": ...}')
    width, height = round(parse_number(row["width"])), round(parse_number(row["height"]))
    if min(width, height) < 1:
        raise ValueError("width and height must be positive")
    scored = all(line.get("score") is not None for line in lines)
    return Record(
        str(row["image"]).replace("\\", "/"),
        width,
        height,
        as_lines([parse_line(line[key] for key in COORDINATES) for line in lines]),
        next((i for i, line in enumerate(lines) if line.get("primary") is True), None),
        np.array([parse_number(line["score"]) for line in lines]) if scored else None,
    )


def read_records(path: Path) -> list[Record]:
    records = []
    for number, text in enumerate(read_text(path).split("\n"), 1):
        try:
            if text.strip():
                records.append(_from_row(json.loads(text)))
        except json.JSONDecodeError as error:
            raise SemlineError(f"{path}, row {number}: not JSON: {error.msg}") from error
        except KeyError as error:
            raise SemlineError(f"{path}, row {number}: {error} is missing") from error
        except ValueError as error:
            raise SemlineError(f"{path}, row {number}: {error}") from error
    return records


def write_records(path: Path, records: Iterable[Record]) -> None:
    write_text(path, "".join(json.dumps(record.to_row()) + "\n" for record in records))
