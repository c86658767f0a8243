"""What a cell's text means: nothing, a code, or a number."""

import re
from collections.abc import Iterable
from typing import Literal

from slidesage.errors import TableError

DecimalMark = Literal[".", ","]

_MISSING = {
    *(
        "",
        "-",
        "--",
        "–",
        "—",
        ".",
        "?",
        "na",
        "n/a",
        "n.a.",
        "#n/a",
        "<na>",
        "nan",
        "null",
        "\\n",
        "missing",
        "unknown",
    ),
    *("not reported", "not available", "not applicable", "not evaluated", "discrepancy", "#value!", "#ref!"),
}
_GROUPING_SPACE = re.compile(r"(?<=\d)[ '’\u00a0\u202f](?=\d{3})")


def is_missing(cell: str) -> bool:
    return cell.casefold().strip("'[]") in _MISSING


def as_code(cell: str) -> str:
    """One spelling for `Dead` and `dead`, and for `1`, `1.0` and `1,00`."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell.strip().casefold())


def spellings(cells: Iterable[str]) -> dict[str, str]:
    """The first spelling of each code that is not missing. Beside `+`, a `-` means negative."""
    distinct = list(dict.fromkeys(cells))
    signed = any(cell.endswith("+") for cell in distinct)
    return {
        as_code(cell): cell for cell in reversed(distinct) if not is_missing(cell) or (signed and cell in ("-", "–"))
    }


def as_number(cell: str, mark: DecimalMark) -> float | None:
    """None where the text is no number under this decimal mark."""
    group = "," if mark == "." else "."
    text = _GROUPING_SPACE.sub("", cell).replace("−", "-")
    whole = rf"(\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+)"
    if not re.fullmatch(rf"[-+]?(?=[{mark}]?\d){whole}([{mark}]\d*)?([eE][-+]?\d{{1,2}})?", text, re.ASCII):
        return None
    return float(text.replace(group, "").replace(mark, "."))


def decimal_mark(cells: Iterable[str], column: str) -> DecimalMark:
    """The mark that a column's own values show. Raises where `1,234` could be either about one or over a thousand."""
    readings = {cell: (as_number(cell, "."), as_number(cell, ",")) for cell in cells}
    only_point = sum(comma is None and point is not None for point, comma in readings.values())
    only_comma = sum(point is None and comma is not None for point, comma in readings.values())
    if only_point or only_comma:
        return "." if only_point >= only_comma else ","
    doubtful = [cell for cell, (point, comma) in readings.items() if point != comma]
    if doubtful and any(point is not None and point == comma for point, comma in readings.values()):
        raise TableError(
            f"In '{column}', '{doubtful[0]}' could be a fraction or a number of thousands. "
            "Say which decimal mark the table uses (--decimal on the command line)."
        )
    return "," if doubtful and "," in doubtful[0] else "."
