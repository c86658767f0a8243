"""A column as lengths of time, or as the days since a starting date."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TypeVar

from slidesage.errors import TableError
from slidesage.outcomes.cells import DecimalMark, as_number, decimal_mark, is_missing
from slidesage.outcomes.dates import DateOrder, as_date, date_order, hold_dates
from slidesage.outcomes.tables import Table

Value = TypeVar("Value")
Times = list[float | None]


def lengths(table: Table, columns: Sequence[str], mark: DecimalMark | None, needed: list[bool]) -> list[Times]:
    """Only the `needed` rows must hold a number or nothing, so that a patient who is left out anyway does no harm."""
    cells = [cell for column in columns for cell in table.values(column)]
    if dated := next((column for column in columns if hold_dates(table.values(column))), None):
        raise TableError(
            f"'{dated}' holds dates. Choose the column of dates to count from (--start on the command line)."
        )
    fault = "a length of time. Correct it, leave it empty, or choose a column of numbers."
    read = partial(as_number, mark=mark or decimal_mark(cells, columns[0], table.points_are_decimal))
    return [_read(table, column, read, needed, fault) for column in columns]


def days_since(
    table: Table, start: str, columns: Sequence[str], order: DateOrder | None, needed: list[bool]
) -> list[Times]:
    order = order or date_order([cell for column in (start, *columns) for cell in table.values(column)])
    fault = f"a date (read as {order}). Write it as 2020-01-31, or leave it empty."
    starts, *ends = (_read(table, column, partial(as_date, order=order), needed, fault) for column in (start, *columns))
    return [[(b - a).days if a and b else None for a, b in zip(starts, own, strict=True)] for own in ends]


def _read(
    table: Table, column: str, read: Callable[[str], Value | None], needed: list[bool], fault: str
) -> list[Value | None]:
    values = list(map(cache(read), cells := table.values(column)))
    for (number, _), cell, value, is_needed in zip(table.rows, cells, values, needed, strict=True):
        if is_needed and value is None and not is_missing(cell):
            raise TableError(f"Row {number} has '{cell}' in '{column}', which is not {fault}")
    return values
