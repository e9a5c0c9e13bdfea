"""CSV files with a header, as spreadsheets and people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import charset_normalizer

from semline.core.errors import SemlineError, cause_of

Parsed = TypeVar("Parsed")
_SEPARATORS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def _read_lines(path: Path) -> list[str]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise SemlineError(f"{path}: {cause_of(error)}") from error
    # File names are no prose: however odd they look, what is valid UTF-8 was meant as UTF-8.
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    text = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if text is None:
        raise SemlineError(f"{path}: not text; save it as CSV in UTF-8")
    return io.StringIO(str(text), newline=None).readlines()


def _column_name(cell: str) -> str:
    """Without case, spacing, or a unit in brackets."""
    return re.sub(r"[\s_°-]|\(.*\)|\[.*\]", "", cell).lower()


def _find_header(path: Path, lines: list[str], columns: Sequence[str]) -> tuple[int, str]:
    """The header's index among the lines, and its separator."""
    for index, line in enumerate(lines):
        for separator in _SEPARATORS:
            if set(columns) <= {_column_name(cell).strip('"') for cell in line.split(separator)}:
                return index, separator
    raise SemlineError(f"{path}: no row is a header with the columns {', '.join(columns)}")


def _rows(
    path: Path, lines: list[str], start: int, separator: str
) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row from a line's index on, with the number of the row's first line."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for row in reader:
            yield number, [cell.strip() for cell in row]
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise SemlineError(
            f"{path}, row {number}: a quote is not closed at the end of its cell"
        ) from error


def read_sheet(
    path: Path, columns: Sequence[str], parse: Callable[[dict[str, str]], Parsed]
) -> list[Parsed]:
    """Parse each row below the header that has `columns`. A ValueError gains the file and row."""
    lines = _read_lines(path)
    start, separator = _find_header(path, lines, columns)
    rows = _rows(path, lines, start, separator)
    number, cells = next(rows)
    header, parsed = [_column_name(cell) for cell in cells], []
    try:
        for name in columns:
            if header.count(name) != 1:
                raise ValueError(f"{header.count(name)} columns are named {name}")
        for number, cells in rows:  # noqa: B007
            if any(cells[len(header) :]):
                raise ValueError(f"has {len(cells)} values for {len(header)} columns")
            if len(cells) == 1 and set(cells[0]) & set(_SEPARATORS):
                raise ValueError(f"its values are not separated by {separator!r}, as the header is")
            if any(cells) and [_column_name(cell) for cell in cells] != header:
                cells += [""] * (len(header) - len(cells))
                parsed.append(parse(dict(zip(header, cells, strict=False))))
    except ValueError as error:
        raise SemlineError(f"{path}, row {number}: {error}") from error
    return parsed
