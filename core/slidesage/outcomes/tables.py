"""CSV, TSV and Excel files as rows of text. Nothing becomes a number here, so the id 007 stays 007."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook

from slidesage.errors import TableError
from slidesage.files import as_text
from slidesage.wording import listed

MOST_BYTES = 50_000_000
MOST_ROWS = 200_000
_MOST_UNPACKED_BYTES = 500_000_000
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = "\t;,|"

Row = tuple[int, list[str]]
"""The row's number in the file, and its cells."""


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]
    sheets: list[str]
    """Empty for a text file."""
    sheet: str | None

    def position(self, column: str) -> int:
        """Case and stray spaces do not matter, unless they are all that tells two columns apart."""
        if column in self.columns:
            return self.columns.index(column)
        alike = [i for i, name in enumerate(self.columns) if name.casefold() == column.strip().casefold()]
        if len(alike) != 1:
            raise TableError(f"The table has no column '{column}'. Choose among {listed(self.columns, 40)}.")
        return alike[0]

    def values(self, column: str) -> list[str]:
        position = self.position(column)
        return [cells[position] for _, cells in self.rows]


def read_table(content: bytes, sheet: str | None = None) -> Table:
    """A workbook's first sheet with a table in it, unless `sheet` names another."""
    if len(content) > MOST_BYTES:
        raise TableError(f"The table is over {MOST_BYTES // 10**6} MB. Keep only the rows and columns that are needed.")
    if content.startswith(_WORKBOOK_SIGNATURES):
        return _read_workbook(content, sheet)
    return _below_header(_text_rows(as_text(content)), [], None)


def _text_rows(text: str) -> list[Row]:
    def rows(separator: str) -> Iterable[Row]:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=separator != "\t")
        return ((reader.line_num, cells) for cells in reader)

    def fit(separator: str) -> tuple[int, int]:
        """The right separator cuts the most rows, the header among them, into one same number of cells."""
        widths = Counter(len(cells) for _, cells in islice(rows(separator), 200) if len(cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    try:
        return _tidy(rows(max(_SEPARATORS, key=fit)))
    except csv.Error as error:
        raise TableError(f"The file is not a table ({error}). Save it as CSV or Excel.") from error


def _read_workbook(content: bytes, sheet: str | None) -> Table:
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
            if unpacked > _MOST_UNPACKED_BYTES:
                raise TableError("The workbook is too large once unpacked. Save the one sheet that is needed as CSV.")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = workbook.sheet_names
        if sheet is not None and sheet not in sheets:
            raise TableError(f"The workbook has no sheet '{sheet}'. Choose among {listed(sheets, 20)}.")
        for name in sheets if sheet is None else [sheet]:
            cells = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            rows = _tidy((number, [_cell_text(cell) for cell in row]) for number, row in enumerate(cells, 1))
            if sum(_filled(row) > 1 for _, row in rows) > 1:
                return _below_header(rows, sheets, name)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise TableError(f"The workbook cannot be opened ({error}). Save it again, without a password.") from error
    raise TableError("The sheet holds no table. It needs a row of column names, and a row for each patient.")


def _cell_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _tidy(rows: Iterable[Row]) -> list[Row]:
    stripped = ((number, [cell.strip() for cell in cells]) for number, cells in rows)
    kept = list(islice(((number, cells) for number, cells in stripped if any(cells)), MOST_ROWS + 1))
    if len(kept) > MOST_ROWS:
        raise TableError(f"The table has over {MOST_ROWS:,} rows. Keep only those of this cohort.")
    return kept


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _below_header(rows: list[Row], sheets: list[str], sheet: str | None) -> Table:
    """The header is the first row that is about as full as the usual one. Titles and comments above it are dropped."""
    comments = next((i for i, (_, cells) in enumerate(rows) if not cells[0].startswith("#")), 0)
    usual = Counter(_filled(cells) for _, cells in rows[:200]).most_common(1)[0][0] if rows else 0
    # A lone first cell of "#" heads a column of row numbers.
    first = 0 if rows and rows[0][1][0] == "#" and _filled(rows[0][1]) >= usual else comments
    start = next((i for i in range(first, len(rows)) if _filled(rows[i][1]) >= max(2, 0.7 * usual)), len(rows))
    if start + 1 >= len(rows):
        raise TableError("The file holds no table. It needs a row of column names, and a row for each patient.")
    header = rows[start][1]
    body = [(number, cells) for number, cells in rows[start + 1 :] if cells != header]
    if spilling := next((number for number, cells in body if any(cells[len(header) :])), None):
        raise TableError(
            f"Row {spilling} has more cells than the header has names. Put values that hold the separator in quotes."
        )
    padded = [(number, (cells + [""] * len(header))[: len(header)]) for number, cells in body]
    used = [i for i, name in enumerate(header) if name or any(cells[i] for _, cells in padded)]
    return Table(_distinct_names(header, used), [(n, [cells[i] for i in used]) for n, cells in padded], sheets, sheet)


def _distinct_names(header: list[str], used: list[int]) -> list[str]:
    names = [" ".join(header[i].split()) or f"Column {i + 1}" for i in used]
    repeats = Counter(names)
    return [f"{name} (column {i + 1})" if repeats[name] > 1 else name for i, name in zip(used, names, strict=True)]
