"""A table's columns of numbers."""

from collections.abc import Sequence

import numpy as np

from slidesage.arrays import Floats
from slidesage.errors import TableError
from slidesage.outcomes.cells import DecimalMark, as_number, decimal_mark, is_missing
from slidesage.outcomes.tables import Table

_LARGEST = 1e30
"""Beyond this a number stands for a failed measurement, as OpenCV's 3.4e38 does."""
_INFINITE = ("inf", "infinity", "#div/0!", "#num!")


def numeric_columns(table: Table, columns: Sequence[str], mark: DecimalMark | None) -> dict[str, Floats]:
    """Those that are mostly numbers, with NaN for what is missing. A stray word among numbers is an error."""
    cells = {column: table.values(column) for column in columns}
    mark = mark or _mark(cells)
    parsed = {column: _numbers(table, column, own, mark) for column, own in cells.items()}
    return {
        column: np.where(np.abs(values) < _LARGEST, values, np.nan)
        for column, values in parsed.items()
        if values is not None
    }


def _mark(cells: dict[str, list[str]]) -> DecimalMark:
    """One for the whole table, since a single column seldom settles what `1,234` means."""
    doubtful = [column for column, own in cells.items() if "," in "".join(own)]
    return decimal_mark((cell for own in cells.values() for cell in own[:200]), doubtful[0]) if doubtful else "."


def _numbers(table: Table, column: str, cells: list[str], mark: DecimalMark) -> Floats | None:
    if mark == ".":
        try:
            return np.array([float(cell or "nan") for cell in cells])  # Ten times as fast, and nearly always enough.
        except ValueError:
            pass
    absent = [is_missing(cell) or cell.casefold().lstrip("+-") in _INFINITE for cell in cells]
    values = [np.nan if gone else as_number(cell, mark) for cell, gone in zip(cells, absent, strict=True)]
    words = [row for row, value in enumerate(values) if value is None]
    if 2 * len(words) > absent.count(False):
        return None
    if words:
        raise TableError(
            f"Row {table.rows[words[0]][0]} has '{cells[words[0]]}' in '{column}', which is not a number. "
            "Correct it, or leave the cell empty."
        )
    return np.array(values, float)
