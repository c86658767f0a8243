"""What a cell's text means: nothing, a code, or a number."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from slidesage.errors import TableError

DecimalMark = Literal[".", ","]

_MISSING = re.compile(
    r"[-–—_.?*]*|n[./ ]?[ad]\.?|#n/a|#nv|<na>|nan|null|none|\\n|missing|unknown|unk|no data|discrepancy|k\.a\."
    r"|not[ _](reported|available|applicable|evaluated|known|recorded|stated|specified|allowed to collect)"
    r"|#(value!|ref!|div/0!|num!|null!|name\?|wert!)"
)
_GROUPING_SPACE = re.compile(r"(?<=\d)[ '’\u00a0\u202f](?=\d{3})")
_NO_DIFFERENCE = re.compile(r"^(-?\d+)[.,]0+$|(?<=[^\W\d])\.$")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


def is_missing(cell: str) -> bool:
    return cell in ("NaT", "[Completed]", "[Pending]") or bool(_MISSING.fullmatch(cell.casefold().strip("'[]()")))


def as_code(cell: str) -> str:
    """One spelling for `Dead`, `dead` and `Dead.`, and for `1`, `1.0` and `1,00`."""
    return _NO_DIFFERENCE.sub(r"\1", cell.strip().translate(_FULL_WIDTH).casefold())


def spellings(cells: Iterable[str]) -> dict[str, str]:
    """The first spelling of each code that is not missing. `None` is a code, and so is `-` beside `+`."""
    distinct = list(dict.fromkeys(cells))
    codes = ("none", "-", "–") if any(cell.endswith("+") for cell in distinct) else ("none",)
    return {as_code(cell): cell for cell in reversed(distinct) if not is_missing(cell) or cell.casefold() in codes}


def distinct_values(cells: Iterable[str]) -> dict[str, int]:
    """How often each value that is not missing occurs, under its first spelling."""
    counts: Counter[str] = Counter()
    spelling = spellings(as_written := Counter(cells))
    for cell, count in as_written.items():
        if (code := as_code(cell)) in spelling:
            counts[spelling[code]] += count
    return dict(sorted(counts.items()))


def words_of(name: str) -> str:
    """`OS.time`, `os_time` and `osTime` are all `os time`."""
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip().casefold()


def as_number(cell: str, mark: DecimalMark) -> float | None:
    """None where the text is no number under this decimal mark."""
    group = "," if mark == "." else "."
    text = _GROUPING_SPACE.sub("", cell.translate(_FULL_WIDTH)).replace("−", "-")
    whole = rf"(\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+)"
    if not re.fullmatch(rf"[-+]?(?=[{mark}]?\d){whole}([{mark}]\d*)?([eE][-+]?\d{{1,2}})?", text, re.ASCII):
        return None
    number = float(text.replace(group, "").replace(mark, "."))
    return number if math.isfinite(number) else None


def decimal_mark(cells: Iterable[str], column: str, points_are_decimal: bool = False) -> DecimalMark:
    """The mark that a column's own values show. Raises where `1,234` could be either about one or over a thousand."""
    readings = {cell: (as_number(cell, "."), as_number(cell, ",")) for cell in dict.fromkeys(cells)}
    only_point = sum(comma is None and point is not None for point, comma in readings.values())
    only_comma = sum(point is None and comma is not None for point, comma in readings.values())
    if only_point or only_comma:
        return "." if only_point >= only_comma else ","
    doubtful = [cell for cell, (point, comma) in readings.items() if point != comma]
    doubtful = [cell for cell in doubtful if "," in cell or not points_are_decimal]
    if doubtful and any(point is not None and point == comma for point, comma in readings.values()):
        raise TableError(
            f"In '{column}', '{doubtful[0]}' could be a fraction or a number of thousands. "
            "Say which decimal mark the table uses (--decimal on the command line)."
        )
    return "," if doubtful and "," in doubtful[0] else "."
