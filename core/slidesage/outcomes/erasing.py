"""A table's file, written anew without some of its rows. What is left reads as it did."""

import csv
import io
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from slidesage.errors import TableError
from slidesage.files import as_text
from slidesage.outcomes.delimited import text_rows
from slidesage.outcomes.layout import NoTableError
from slidesage.outcomes.tables import Table, read_table
from slidesage.outcomes.workbooks import WORKBOOK_SIGNATURES, read_sheet

Lines = list[list[str]]


@dataclass(frozen=True)
class Erased:
    content: bytes
    rows: int


def erase_rows(
    content: bytes, unwanted: Callable[[Table], Collection[int]], edit: Callable[[str], str]
) -> Erased | None:
    """From every sheet, by the rows' numbers. The other cells go through `edit`. None where nothing would change.

    A workbook comes out as .xlsx with its cells' text alone, since comments and formulas may hold copies.
    """
    if is_workbook := content.startswith(WORKBOOK_SIGNATURES):
        before = {name: read_sheet(content, name).rows for name in read_sheet(content, None).among}
    else:
        rows, separator = text_rows(as_text(content))
        before = {"": rows}
    after, erased, changed = dict[str, Lines](), 0, False
    for name, rows in before.items():
        try:
            gone = set(unwanted(read_table(content, name or None)))
        except NoTableError:
            gone = set()
        kept = {number: list(map(edit, cells)) for number, cells in rows if number not in gone}
        after[name] = [kept.get(number, []) for number in range(1, max(kept, default=0) + 1) if number not in gone]
        erased, changed = erased + len(gone), changed or kept != dict(rows)
    if not changed:
        return None
    return Erased(_as_workbook(after) if is_workbook else _as_text(after[""], separator), erased)


def _as_text(lines: Lines, separator: str) -> bytes:
    """Between spaces, R's quotes are what tells a table from prose."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL if separator == " " else 0).writerows(lines)
    return text.getvalue().encode()


def _as_workbook(sheets: Mapping[str, Lines]) -> bytes:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxInputError

    content = io.BytesIO()
    try:
        with Workbook(content, {"in_memory": True}) as workbook:
            for name, lines in sheets.items():
                sheet = workbook.add_worksheet(name)
                for row, cells in enumerate(lines):
                    for column, cell in filter(lambda pair: pair[1], enumerate(cells)):
                        sheet.write_string(row, column, cell)
    except XlsxInputError as error:
        raise TableError(f"The workbook cannot be written again ({error}).") from error
    return content.getvalue()
