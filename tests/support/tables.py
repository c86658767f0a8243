"""Outcome tables for tests."""

import io
import struct
import zipfile

import openpyxl

from slidesage.outcomes.reading import read_patients
from slidesage.outcomes.suggestions import read_outcome_table
from slidesage_cli.column_options import ColumnOptions
from slidesage_cli.columns import choose_outcome, choose_patients


def workbook(*sheets, change=lambda book: None):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Sheet {number}") if number else book.active
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(saved)
    return saved.getvalue()


def open_document(rows):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        number = f' office:value="{value}"' * (kind == "float")
        return f'<table:table-cell office:value-type="{kind}"{number}><text:p>{value}</text:p></table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return _zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>',
        }
    )


def binary_workbook(rows):
    """The fewest records of [MS-XLSB] that hold a sheet."""

    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    sheet = record(129) + record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1)) + record(145)
    for number, row in enumerate(rows):
        sheet += record(0, struct.pack("<I13x", number))
        for column, value in enumerate(row):
            kind, body = (6, text(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
            sheet += record(kind, struct.pack("<I4x", column) + body)
    link = '<Relationships><Relationship Id="r" Type="/worksheet" Target="worksheets/s.bin"/></Relationships>'
    return _zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "xl/_rels/workbook.bin.rels": link,
            "xl/workbook.bin": record(156, bytes(8) + text("r") + text("S")) + record(144) + record(132),
            "xl/worksheets/s.bin": sheet + record(146) + record(130),
        }
    )


def _zipped(parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def read(content, **given):
    """As the command line reads it with these options."""
    options = ColumnOptions(**given)
    table = read_outcome_table(content if isinstance(content, bytes) else content.encode(), options.sheet)
    return read_patients(table, choose_outcome(table, choose_patients(table, options), options))


def outcomes(content, **given):
    """Each patient's time and event, or the reason why they are left out."""
    return {o.patient: o.problem or (o.observed.time, o.observed.event) for o in read(content, **given).outcomes}
