"""Numbers and truth values, as the spreadsheets of different countries write them."""

import re
from collections.abc import Collection, Iterable

from semline.datasets.records import parse_number

_MAX_COORDINATE = 65535  # a JPEG's longest side
_TRUE = "wahr vrai verdadero vero verdadeiro waar sant sann sand tosi prawda pravda igaz истина"
_FALSE = "falsch faux falso onwaar falskt usann falsk epätosi fałsz nepravda hamis ложь"
_TRUTH_VALUES = {
    **dict.fromkeys([*_TRUE.split(), "ja", "oui", "si", "sí", "sim", "1,0"], "true"),
    **dict.fromkeys([*_FALSE.split(), "nein", "nee", "non", "não", "0,0"], "false"),
}
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,\s'\u2019])\d{3}((?!\1)[.,]\d+)?")


def translate_truth_value(cell: str) -> str:
    """In English, if it is one."""
    return _TRUTH_VALUES.get(cell.lower(), cell)


def parse_decimal(cell: str) -> float:
    """A number with a decimal point or a decimal comma."""
    try:
        return parse_number(cell.replace("\N{MINUS SIGN}", "-").replace(",", "."))
    except ValueError:
        raise ValueError(f"{cell!r} is not a number") from None


def _ambiguous_mark(cell: str) -> str | None:
    """The point or comma of a coordinate in which it could also stand between thousands."""
    match = re.fullmatch(r"\W?([1-9]\d?)([.,])(\d{3})", cell)
    return match[2] if match and int(match[1] + match[3]) <= _MAX_COORDINATE else None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some coordinate shows to be decimal, as 12.5 does and 4.000 does not."""
    clear = (cell for cell in cells if not _ambiguous_mark(cell))
    return {match[1] for cell in clear if (match := re.search(r"([.,])\d+$", cell))}


def parse_coordinate(cell: str, marks: Collection[str]) -> float:
    """marks: the `decimal_marks` of its table."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    if (mark := _ambiguous_mark(cell)) and set(marks) != {mark}:
        raise ValueError(
            f"{cell!r} is ambiguous: write {cell.replace(mark, '')} for thousands, "
            f"or {cell}0 for decimals"
        )
    grouped = _GROUPED.fullmatch(cell)
    if grouped and (grouped[2] or grouped[1] not in ".,"):
        cell = cell.replace(grouped[1], "")
    return parse_decimal(cell)
