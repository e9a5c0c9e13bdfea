"""CSV files with a header, as spreadsheets and people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from semline.core.errors import SemlineError
from semline.core.files import read_text
from semline.datasets.records import parse_number

Parsed = TypeVar("Parsed")
_SEPARATORS = ",;\t|"


def parse_decimal(text: str) -> float:
    """A number with a decimal point or a decimal comma."""
    return parse_number(text.replace("\N{MINUS SIGN}", "-").replace(",", "."))


def _refuse_thousands(cells: Iterable[str], mark: str) -> None:
    for cell in cells:
        if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}", cell):
            raise ValueError(
                f"{cell!r} may be thousands or decimals; write it without the {mark!r}"
            )


def _column_name(cell: str) -> str:
    return re.sub(r"[\s_-]", "", cell).lower()


def read_sheet(
    path: Path, columns: Sequence[str], parse: Callable[[dict[str, str]], Parsed]
) -> list[Parsed]:
    """Parse each row below the header that has `columns`. A ValueError gains the file and row."""
    text = read_text(path)
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            headers = ([_column_name(cell) for cell in row] for row in reader)
            header = next((names for names in headers if set(columns) <= set(names)), None)
            if header is None:
                continue
            if repeated := [name for name in columns if header.count(name) > 1]:
                raise ValueError(f"two columns are named {repeated[0]}")
            # A comma that cannot be a thousands mark shows that the point is one.
            has_decimal_comma = separator != "," and any(
                re.fullmatch(r"\W?\d+,(\d{1,2}|\d{4,})\W?", cell.strip())
                for row in csv.reader(io.StringIO(text), delimiter=separator)
                for cell in row
            )
            parsed = []
            for row in reader:
                cells = [cell.strip() for cell in row]
                if any(cells[len(header) :]):
                    raise ValueError(f"has {len(cells)} values for {len(header)} columns")
                if any(cells) and [_column_name(cell) for cell in cells] != header:
                    cells += [""] * (len(header) - len(cells))
                    named = dict(zip(header, cells, strict=False))
                    _refuse_thousands(
                        map(named.__getitem__, columns), "." if has_decimal_comma else ","
                    )
                    parsed.append(parse(named))
        except (ValueError, csv.Error) as error:
            raise SemlineError(f"{path}, row {reader.line_num}: {error}") from error
        return parsed
    raise SemlineError(f"{path}: no row is a header with the columns {', '.join(columns)}")
