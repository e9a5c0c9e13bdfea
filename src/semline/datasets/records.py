"""An image with its lines, and the JSON Lines format that labels and predictions share."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.files import read_text, write_text
from semline.geometry.lines import as_lines, scale

COORDINATES = ("x1", "y1", "x2", "y2")
_YES = ("1", "1.0", "true", "yes", "y", "x")
_NO = ("", "none", "0", "0.0", "false", "no", "n")
_UNIT_RANGE = 1.5  # coordinates that all lie this close to 0 are shares of the image, not pixels


@dataclass(frozen=True)
class Record:
    image: str  # relative to the data set's folder, with forward slashes
    width: int
    height: int
    lines: Array  # [N, 4] in pixels
    primary: int | None = None
    scores: Array | None = None

    @property
    def weights(self) -> Array:
        """1 for a person's line, or the score of a model's."""
        return np.ones(len(self.lines)) if self.scores is None else self.scores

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


def parse_primary(marks: Iterable[Any]) -> int | None:
    """The index of the line that is marked, in any usual spelling of yes."""
    marked = []
    for index, mark in enumerate(marks):
        word = str(mark).strip().lower()
        if word not in _YES + _NO:
            raise ValueError(f"primary is {mark!r}; write true or false")
        if word in _YES:
            marked.append(index)
    if len(marked) > 1:
        raise ValueError(f"{len(marked)} lines are marked primary; mark one")
    return next(iter(marked), None)


def check_pixels(record: Record) -> None:
    """Raises ValueError for lines that were saved as shares of the image."""
    is_tiny = max(record.width, record.height) <= 2 * _UNIT_RANGE
    if len(record.lines) and np.abs(record.lines).max() < _UNIT_RANGE and not is_tiny:
        raise ValueError(
            f"the coordinates of {record.image} run from 0 to 1; "
            "multiply them by its width and height"
        )


def without_repeats(records: Iterable[Record]) -> list[Record]:
    """Each image once. Raises ValueError if its rows disagree."""
    kept: dict[PurePosixPath, Record] = {}
    for record in records:
        first = kept.setdefault(PurePosixPath(record.image), record)
        if first is not record and replace(first, image=record.image).to_row() != record.to_row():
            raise ValueError(f"{record.image} has two rows that differ; put its lines in one")
    return list(kept.values())


def _from_row(row: Any) -> Record:
    if not isinstance(row, dict) or not isinstance(row["lines"], list):
        raise ValueError('expected {"image": ..., "width": ..., "height": ..., "lines": [...]}')
    lines = row["lines"]
    if not all(isinstance(line, dict) for line in lines):
        raise ValueError('each line is {"x1": ..., "y1": ..., "x2": ..., "y2": ...}')
    width, height = round(parse_number(row["width"])), round(parse_number(row["height"]))
    if min(width, height) < 1:
        raise ValueError("width and height must be positive")
    if "primary" in row:
        raise ValueError('"primary": true belongs in the primary line, not beside "lines"')
    scored = all(line.get("score") is not None for line in lines)
    return Record(
        str(row["image"]).replace("\\", "/"),
        width,
        height,
        as_lines([parse_line(line[key] for key in COORDINATES) for line in lines]),
        parse_primary(line.get("primary") for line in lines),
        np.array([parse_number(line["score"]) for line in lines]) if scored else None,
    )


def read_records(path: Path) -> list[Record]:
    records = []
    for number, text in enumerate(read_text(path).split("\n"), 1):
        try:
            if text.strip():
                records.append(_from_row(json.loads(text)))
                check_pixels(records[-1])
        except json.JSONDecodeError as error:
            raise SemlineError(f"{path}, row {number}: not JSON: {error.msg}") from error
        except KeyError as error:
            raise SemlineError(f"{path}, row {number}: {error} is missing") from error
        except ValueError as error:
            raise SemlineError(f"{path}, row {number}: {error}") from error
    try:
        return without_repeats(records)
    except ValueError as error:
        raise SemlineError(f"{path}: {error}") from error


def write_records(path: Path, records: Iterable[Record]) -> None:
    write_text(path, "".join(json.dumps(record.to_row()) + "\n" for record in records))
