"""Outcome tables for tests."""

import io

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


def read(content, **given):
    """As the command line reads it with these options."""
    options = ColumnOptions(**given)
    table = read_outcome_table(content if isinstance(content, bytes) else content.encode(), options.sheet)
    return read_patients(table, choose_outcome(table, choose_patients(table, options), options))


def outcomes(content, **given):
    """Each patient's time and event, or the reason why they are left out."""
    return {o.patient: o.problem or (o.observed.time, o.observed.event) for o in read(content, **given).outcomes}
