"""A column as lengths of time, or as the days since a starting date."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TypeVar

from slidesage.errors import TableError
from slidesage.outcomes.cells import DecimalMark, as_number, decimal_mark, is_missing
from slidesage.outcomes.dates import DateOrder, as_date, date_order, hold_dates
from slidesage.outcomes.tables import Table
from slidesage.outcomes.units import unit_named, units_written, without_unit
from slidesage.wording import listed

Value = TypeVar("Value")
Times = list[float | None]

_CALENDAR_YEARS = range(1950, 2051)
_FEWEST_YEARS = 4
"""Fewer different numbers could be days that lie there by chance."""


def lengths(table: Table, columns: Sequence[str], mark: DecimalMark | None, needed: list[bool]) -> list[Times]:
    """Only the `needed` rows must hold a number or nothing, so that a patient who is left out anyway does no harm."""
    cells = dict.fromkeys(cell for column in columns for cell in table.values(column))
    if len(units := units_written(cells) | set(filter(None, map(unit_named, columns)))) > 1:
        raise TableError(f"The times in {listed(columns)} are in different units. Give all in {min(units)}.")
    if dated := next((column for column in columns if hold_dates(table.values(column))), None):
        raise TableError(
            f"'{dated}' holds dates. Choose the column of dates to count from (--start on the command line)."
        )
    fault = "a length of time. Correct it, leave it empty, or choose a column of numbers."
    # Beside 300, a 1.234 may be days that were typed with a point, even in a workbook.
    has_hundreds = any(len(cell) == 3 and cell.isdigit() for cell in map(without_unit, cells))
    mark = mark or decimal_mark(map(without_unit, cells), columns[0], table.points_are_decimal and not has_hundreds)
    read = [_read(table, one, lambda cell: as_number(without_unit(cell), mark), needed, fault) for one in columns]
    for column, times in zip(columns, read, strict=True):
        _refuse_calendar_years(column, set(times) - {None})
    return read


def _refuse_calendar_years(column: str, times: set[float | None]) -> None:
    if len(times) >= (1 if unit_named(column) == "years" else _FEWEST_YEARS) and times.issubset(_CALENDAR_YEARS):
        raise TableError(f"'{column}' holds calendar years, not lengths of time. Choose lengths, or full dates.")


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
