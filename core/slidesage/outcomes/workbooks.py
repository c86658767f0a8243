"""The rows of an Excel or OpenDocument sheet.

They are read in a child process: the reader takes memory for a sheet's whole rectangle, so one stray cell in the far
corner of a small file would end the server.
"""

import io
import zipfile
from dataclasses import dataclass
from functools import partial
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from slidesage.errors import SlideError, TableError
from slidesage.outcomes.limits import MOST_PARTS, MOST_UNPACKED_BYTES, check_size
from slidesage.outcomes.other_formats import UNPACK
from slidesage.outcomes.rows import Row, tidy
from slidesage.progress import Progress
from slidesage.slides.isolation import Limits, isolated
from slidesage.wording import listed

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_LIMITS = Limits(silence_s=60, memory_bytes=1_500_000_000)
_MOST_MERGED_ROWS = 1_000
_TOO_FAR = (
    "The workbook is damaged, or a sheet reaches too far: Ctrl+End goes to its last cell. "
    "Copy the table to a new workbook, or save it as CSV."
)


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]
    among: list[str]
    """The workbook's sheets, the hidden ones last."""


def read_sheet(content: bytes, name: str | None) -> Sheet:
    """By default the first that is not hidden."""
    try:
        return isolated(partial(_read, content, name), limits=_LIMITS)
    except SlideError as error:
        raise TableError(_TOO_FAR) from error


def _read(content: bytes, name: str | None, _: Progress) -> Sheet:
    try:
        _check_unpacked(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        found = sorted(workbook.sheets_metadata, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        names = [sheet.name for sheet in found if sheet.typ == SheetTypeEnum.WorkSheet]
        alike = [one for one in names if name is None or one.strip().casefold() == name.strip().casefold()]
        if not alike:
            raise TableError(f"The workbook has no sheet '{name}'. Choose among {listed(names, 20)}.")
        chosen = name if name in alike else alike[0]
        has_merges = not content.startswith(b"mimetype", 30)  # They cannot be asked of an OpenDocument file.
        return Sheet(chosen, _rows(workbook.get_sheet_by_name(chosen, load_merged_cells=has_merges), has_merges), names)
    except TableError:
        raise
    except Exception as error:  # The zip and the XML readers fail on damage in ways of their own.
        if "Cell limit" in str(error):
            raise TableError(_TOO_FAR) from error
        raise TableError(f"The workbook cannot be opened ({error}). Save it again, without a password.") from error


def _check_unpacked(content: bytes) -> None:
    if content.startswith(WORKBOOK_SIGNATURES[0]):
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if not {"[Content_Types].xml", "mimetype"}.intersection(part.filename for part in parts):
            raise TableError(UNPACK)
        if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
            raise TableError(
                f"Unpacked, the workbook is over {MOST_UNPACKED_BYTES // 10**6} MB or {MOST_PARTS:,} parts. "
                "Save the one sheet that is needed as CSV."
            )


def _rows(sheet: CalamineSheet, has_merges: bool) -> list[Row]:
    """A cell that is merged downwards, as a patient's id is beside their slides, counts in each of its rows."""
    last_row, last_column = sheet.end or (0, 0)
    check_size(cells=(last_row + 1) * (last_column + 1))
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else []:
        for row in grid[top + 1 : min(bottom, top + _MOST_MERGED_ROWS) + 1] if left <= last_column else []:
            row[left] = grid[top][left]
    return tidy((number, list(map(_cell_text, row))) for number, row in enumerate(grid, 1))


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    return str(getattr(cell, "value", cell))  # An error, such as #N/A, has its text there.
