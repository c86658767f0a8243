"""CSV, TSV and Excel files as named columns of text. Nothing becomes a number here, so the id 007 stays 007."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from slidesage.errors import TableError
from slidesage.files import as_text, collector_paused
from slidesage.outcomes import limits
from slidesage.outcomes.delimited import text_rows
from slidesage.outcomes.layout import Layout, NoTableError, lay_out
from slidesage.outcomes.other_formats import refuse_other_formats
from slidesage.outcomes.rows import Row
from slidesage.outcomes.workbooks import WORKBOOK_SIGNATURES, Sheet, read_sheet
from slidesage.wording import listed

MOST_BYTES = limits.MOST_BYTES
_MOST_SHEETS_TRIED = 12


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]
    sheets: list[str]
    """Empty for a text file."""
    sheet: str | None
    passed_over: list[Row] = field(default_factory=list)
    """Comments, units, totals and footnotes below the header."""
    points_are_decimal: bool = True
    """As they are in a workbook, and between commas. Elsewhere 1.234 may be over a thousand."""

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.columns)}

    def position(self, column: str) -> int:
        """Case, spaces and underscores do not matter, unless they are all that tells two columns apart."""
        if column in self._positions:
            return self._positions[column]
        alike = [i for i, name in enumerate(self.columns) if _loosely(name) == _loosely(column)]
        if len(alike) != 1:
            raise TableError(f"The table has no column '{column}'. Choose among {listed(self.columns, 40)}.")
        return alike[0]

    def values(self, column: str) -> list[str]:
        position = self.position(column)
        return [cells[position] for _, cells in self.rows]


def table_bytes(path: Path) -> bytes:
    """Of a file past the limit, only enough to tell."""
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


@collector_paused()
def read_table(content: bytes, sheet: str | None = None, wanted: Callable[[Table], bool] = bool) -> Table:
    """Of a workbook, `sheet`, or else the first table that is `wanted`, or else the first table."""
    if len(content) > MOST_BYTES:
        raise TableError(f"The table is over {MOST_BYTES // 10**6} MB. Keep only the rows and columns that are needed.")
    if not content.startswith(WORKBOOK_SIGNATURES):
        refuse_other_formats(content)
        rows, separator = text_rows(as_text(content))
        layout = lay_out(rows)
        table = _as_table(layout if separator == "," else _with_row_names(layout))
        return replace(table, points_are_decimal=separator == ",")

    first, fallback = read_sheet(content, sheet), None
    if sheet is not None:
        return _of_sheet(first)
    for name in first.among[:_MOST_SHEETS_TRIED]:
        with suppress(NoTableError):
            if wanted(table := _of_sheet(first if name == first.name else read_sheet(content, name))):
                return table
            fallback = fallback or table
    return fallback or _of_sheet(first)


def _of_sheet(sheet: Sheet) -> Table:
    return replace(_as_table(lay_out(sheet.rows, f"The sheet '{sheet.name}'")), sheets=sheet.among, sheet=sheet.name)


def _with_row_names(layout: Layout) -> Layout:
    """R writes no name above its row names, so that every row is one cell longer than the header."""
    longer = all(len(cells) == len(layout.header) + 1 for _, cells in layout.body)
    shifted = longer and 2 * sum(bool(cells[-1]) for _, cells in layout.body) > len(layout.body)
    return replace(layout, header=["", *layout.header]) if shifted else layout


def _as_table(layout: Layout) -> Table:
    header, width = layout.header, len(layout.header)
    limits.check_size(len(layout.body), width)
    if spilling := next((number for number, cells in layout.body if any(cells[width:])), None):
        raise TableError(
            f"Row {spilling} has more cells than the header has names. Put values that hold the separator in quotes."
        )
    rows = [(n, cells if len(cells) == width else (cells + [""] * width)[:width]) for n, cells in layout.body]
    used = [i for i, name in enumerate(header) if name or any(cells[i] for _, cells in rows)]
    if len(used) < width:
        rows = [(number, [cells[i] for i in used]) for number, cells in rows]
    return Table(_distinct_names(header, used), rows, [], None, layout.passed_over)


def _distinct_names(header: list[str], used: list[int]) -> list[str]:
    names = [" ".join(header[i].split()) or f"Column {i + 1}" for i in used]
    repeats = Counter(names)
    return [f"{name} (column {i + 1})" if repeats[name] > 1 else name for i, name in zip(used, names, strict=True)]


def _loosely(name: str) -> list[str]:
    return name.replace("_", " ").casefold().split()
