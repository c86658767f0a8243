"""Picking one cohort's rows from a table of many."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from slidesage.errors import TableError
from slidesage.outcomes.cells import as_code, distinct_values
from slidesage.outcomes.tables import Table
from slidesage.wording import listed


@dataclass(frozen=True)
class RowFilter:
    column: str
    values: tuple[str, ...]
    """A row passes with any of them."""


def split_rows(table: Table, filters: Sequence[RowFilter]) -> tuple[Table, Table]:
    """The rows that pass every filter, and the rest."""
    passes = [True] * len(table.rows)
    for keep in filters:
        cells, wanted = table.values(keep.column), set(map(as_code, keep.values))
        code_of = {cell: as_code(cell) for cell in set(cells)}
        if absent := wanted.difference(code_of.values()):
            raise TableError(
                f"'{keep.column}' never holds {listed(value for value in keep.values if as_code(value) in absent)}. "
                f"Choose the rows by {listed(distinct_values(cells), 40) or 'another column'}."
            )
        passes = [so_far and code_of[cell] in wanted for so_far, cell in zip(passes, cells, strict=True)]
    if filters and not any(passes):
        raise TableError(f"No row passes the filters on {listed(keep.column for keep in filters)}. Remove one.")
    kept, rest = ([row for row, ok in zip(table.rows, passes, strict=True) if ok is side] for side in (True, False))
    return replace(table, rows=kept), replace(table, rows=rest)
