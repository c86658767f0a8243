"""Files to rows and columns."""

import csv
import io
import re
import zipfile
from pathlib import Path

import pytest

from slidesage.errors import SlideSageError, TableError
from slidesage.figures.spreadsheets import as_csv, as_written
from slidesage.outcomes import limits, workbooks
from slidesage.outcomes.tables import read_table
from tests.support.tables import binary_workbook, open_document, outcomes, workbook

CLEAN = "id,time,event\n007,12.5,1\n7,1200,0\n1e5,3,1\nNA,0,0\nJosé,8.25,1\n"
EXPECTED = {"007": (12.5, True), "7": (1200, False), "1e5": (3, True), "NA": (0, False), "José": (8.25, True)}
HEADER, BODY = CLEAN.split("\n", 1)
GRID = [["id", "time", "event"], *([patient, time, int(event)] for patient, (time, event) in EXPECTED.items())]
LEGEND = [["column", "meaning"], ["time", "Since surgery"], ["event", "Death"]]


def hide_first(book):
    book.worksheets[0].sheet_state, book.active = "hidden", 1


SAVED = {
    "clean": CLEAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r").replace("é", "e\u0301"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces": CLEAN.replace(",", " , "),
    "unseen characters": CLEAN.replace("007", "\u200b007\u00a0"),
    "zeros kept from Excel": CLEAN.replace("007", '="007"'),
    "thousands": CLEAN.replace("1200", '"1,200.0"'),
    "full width": CLEAN.replace("3,1", "３,１"),
    "events as floats": CLEAN.replace(",1\n", ",1.0\n"),
    "empty rows and columns": CLEAN.replace("\n", ",,\n\n") + ",,,,\n" * 50,
    "title": "Follow-up of the 2019 cohort,,\n\n" + CLEAN,
    "export details": "Exported by:,Pathology,ward 3\nDate:,2024-01-31,12:00\n" + CLEAN,
    "sep line": "sep=,\n" + CLEAN,
    "comments above": "#Identifier,Months,Status\n#STRING,NUMBER,STRING\n" + CLEAN,
    "cBioPortal's columns moved": "Id,#Months,Status\nSTRING,#NUMBER,STRING\n1,#1,1\n" + CLEAN,
    "comments between": CLEAN.replace("NA,", "# second site, from 2020, checked\nNA,"),
    "header as a comment": "# " + CLEAN,
    "group names": "Who,Survival,Survival\n" + CLEAN,
    "two header rows": "id,Survival,\n,time,event\n" + BODY,
    "units": f"{HEADER}\n,(months),\n{BODY}",
    "TCGA's three headers": f"{HEADER}\nid,time,vital\nCDE_ID:1,CDE_ID:2,CDE_ID:\n{BODY}",
    "header repeated": CLEAN.replace("NA,", f"{HEADER}\nNA,"),
    "footer": CLEAN + "Total,1223.75,3\n\n* Censored at the last visit\nSource: registry, 2020\n",
    "R": '"id" "time" "event"\n' + "".join(f'"{n}" "{p}" {t} {e}\n' for n, (p, t, e) in enumerate(GRID[1:], 1)),
    "workbook": workbook([["Read me first"]], LEGEND, [["Title"], [], *GRID]),
    ".xls": Path(__file__).with_name("outcomes.xls").read_bytes(),  # GRID, as xlwt writes it.
    ".xlsb": binary_workbook(GRID),
    ".ods": open_document(GRID),
    "hidden sheet": workbook([GRID[0], ["old", 1, 1]], GRID, change=hide_first),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it_reads_as_the_clean_one_and_ids_stay_text(form):
    assert outcomes(SAVED[form]) == EXPECTED


def test_rows_that_are_passed_over_are_listed_and_a_patient_without_data_is_not_among_them():
    content = f"{CLEAN}#12,4,0\nlast\nTotal,9,9\n"
    assert read_table(content.encode()).passed_over == [(9, ["Total", "9", "9"])]
    assert outcomes(content) == EXPECTED | {"#12": (4, False), "last": "The event is missing in row 8."}


def test_a_chosen_sheet_without_a_table_is_named():
    with pytest.raises(TableError, match="The sheet 'Sheet' holds no table"):
        read_table(SAVED["workbook"], "sheet")


def test_an_id_that_looks_like_a_footnote_is_a_patient():
    assert list(outcomes("id,time,event\nS: 1,1,1\nS: 2,2,0\n")) == ["S: 1", "S: 2"]


def test_a_last_row_with_few_cells_is_a_patient_where_others_start_as_it_does():
    rows = "GIST,a,1,1,x,y,z\nclear cell RCC,b,2,0,x,y,z\nGIST,c,3,1,x,y,z\nclear cell RCC,d,4,0,,,\n"
    assert list(outcomes(f"type,id,time,event,T,N,M\n{rows}Exported on a Monday\n")) == ["a", "b", "c", "d"]


def test_group_names_tell_columns_of_one_name_apart():
    table = read_table(b"id,OS,,PFS,\n,months,status,months,status\na,5,1,3,1\nb,6,0,6,0\n")
    assert table.columns == ["id", "OS months", "OS status", "PFS months", "PFS status"]


def test_a_merged_id_counts_for_each_of_its_rows():
    rows = [["id", "slide", "time", "event"], ["a", "a1", 1.234, 1], [None, "a2"], ["b", "b1", 56, 0]]
    content = workbook(rows, change=lambda book: book.active.merge_cells("A2:A3"))
    assert read_table(content).values("id") == ["a", "a", "b"]
    assert outcomes(content) == {"a": (1.234, True), "b": (56, False)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,time,event\na,1,1\nb,2,1\nc,1,5,1\n", "Row 4 has more cells"),
        ('id,time,event,note\na,1,1,"big\nb,2,1,\nc,3,0,\n', "Row 2 opens a quote"),
        ("id,time,event\n", "holds no table"),
        ("", "holds no table"),
        (b"PK\x03\x04 cut short", "workbook cannot be opened"),
        ("<html><table><tr><td>a, b</td></tr>\n<tr><td>1, 2</td></tr></table></html>", "a web page"),
        ('[{\n"case_id": "a",\n"vital_status": "Dead"}]', "It is JSON"),
        (b"\x1f\x8b\x08\0", "Unpack it"),
        (b"$FL2@(#) IBM SPSS", "SPSS"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "not text"),
    ],
)
def test_a_bad_file_gets_a_sentence(content, message):
    with pytest.raises(SlideSageError, match=message):
        outcomes(content)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"a" * (limits.MOST_BYTES + 1), "over 50 MB"),
        (lambda: b"a,b\n" * (limits.MOST_ROWS + 2), "over 200,000 rows"),
        (lambda: (b"a," * limits.MOST_COLUMNS + b"a\n") + (b"1," * limits.MOST_COLUMNS + b"1"), "over 25,000 columns"),
        (lambda: (b"1," * 1000 + b"1\n") * 10_000, "over 10,000,000 cells"),
        (lambda: b"a," * 20_000 + b"a\n" + b"1,2\n" * 1000, "over 10,000,000 cells"),
    ],
    ids=["bytes", "rows", "columns", "cells", "cells once padded"],
)
def test_a_table_past_a_limit_is_refused(make, message):
    with pytest.raises(TableError, match=message):
        read_table(make())


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "isolated", lambda work, limits: work(None))
    monkeypatch.setattr(workbooks, "MOST_UNPACKED_BYTES", 1_000_000)
    with zipfile.ZipFile(saved := io.BytesIO(workbook(GRID)), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 1_000_000)
    with pytest.raises(TableError, match="Unpacked, the workbook is over 1 MB"):
        read_table(saved.getvalue())


def test_a_stray_cell_in_the_far_corner_does_not_end_the_process():
    with pytest.raises(TableError, match=re.escape("Ctrl+End")):
        read_table(workbook(GRID, change=lambda book: book.active.cell(1_048_576, 16_384, "x")))
    assert outcomes(SAVED["workbook"]) == EXPECTED


def test_no_line_break_in_a_name_starts_a_formula_in_an_export():
    exported = as_csv([{"name": "a\r=1+1"}, {"name": "b\n=1+1"}]).decode()
    assert list(csv.reader(io.StringIO(exported, newline=""))) == [["name"], ["a\n=1+1"], ["b\n=1+1"]]


def test_no_semicolon_in_a_name_starts_a_formula_where_excel_splits_there():
    _, line = as_csv([{"risk": -1, "name": "=a;+b;c"}]).decode().splitlines()
    assert (line, as_written(line[3:])) == ("-1,'=a;'+b;c", "=a;+b;c")
