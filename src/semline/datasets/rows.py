"""Text files with a few numbers on each row."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from semline.core.errors import SemlineError
from semline.core.files import read_text

Parsed = TypeVar("Parsed")


def read_rows(path: Path, parse: Callable[[list[str]], Parsed]) -> list[Parsed]:
    """Parse the fields of each row that is not empty. A ValueError gains the file and the row."""
    parsed = []
    for number, text in enumerate(read_text(path).splitlines(), 1):
        try:
            if fields := re.findall(r"[^\s,;\"]+", text):
                parsed.append(parse(fields))
        except ValueError as error:
            raise SemlineError(f"{path}, row {number}: {error}") from error
    return parsed
