"""Tables as CSV and as Excel, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence

Rows = Sequence[Mapping[str, object]]
"""A cell that is None, or that a row lacks, is left empty."""

_FORMULA = "(?=[-=+@\t\n\uff1d\uff0b\uff0d\uff20])"
"""With the full-width signs, which Excel takes too where it is set to Japanese or Chinese."""
_CELL_START = "(^|;)"
"""In much of Europe, Excel splits at semicolons."""


def as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, line) for line in _lines(rows))
    return text.getvalue().encode()


def as_workbook(tables: Mapping[str, Rows]) -> bytes:
    """A sheet for each table."""
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        for name, rows in tables.items():
            sheet = workbook.add_worksheet(name)
            for row, line in enumerate(_lines(rows)):
                for column, cell in enumerate(line):
                    # `write` takes "{=…}" for a formula whatever the options say.
                    (sheet.write_string if isinstance(cell, str) else sheet.write)(row, column, cell)
            sheet.freeze_panes(1, 0)
            sheet.autofit(400)
    return content.getvalue()


def as_written(cell: str) -> str:
    """Without the apostrophes that `as_csv` may have put in."""
    return re.sub(f"{_CELL_START}'{_FORMULA}", r"\1", cell)


def _lines(rows: Rows) -> Iterator[Sequence[object]]:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    yield columns
    yield from ([row.get(column) for column in columns] for row in rows)


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\r", "\n")  # Older Pythons leave it unquoted, and what follows it would start a row.
    return re.sub(_CELL_START + _FORMULA, r"\1'", cell)
