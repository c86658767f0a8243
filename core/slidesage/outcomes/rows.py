"""A file's rows as text, before it is known which of them are the table."""

import re
import unicodedata
from collections.abc import Iterable

from slidesage.outcomes.limits import check_size

Row = tuple[int, list[str]]
"""The row's number in the file, and its cells."""

_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
"""How exports keep Excel from dropping the zeros of 007."""


def tidy(rows: Iterable[Row]) -> list[Row]:
    """Without empty rows, and without what cannot be seen in a cell. It stops at the first row past a limit."""
    kept: list[Row] = []
    total = 0
    for number, cells in rows:
        joined = "".join(cells)
        cells = list(map(str.strip if joined.isascii() and "=" not in joined else _as_seen, cells))
        if any(cells):
            check_size(len(kept), cells=(total := total + len(cells)))
            kept.append((number, cells))
    return kept


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _as_seen(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell.translate(_UNSEEN)).strip()
    return wrapped[1] if (wrapped := _KEPT_AS_TEXT.fullmatch(cell)) else cell
