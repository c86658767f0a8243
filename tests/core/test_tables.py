import io

import openpyxl
import pytest

from slidesage.errors import SlideSageError, TableError
from slidesage.outcomes.mapping import ColumnMapping, read_outcomes
from slidesage.outcomes.suggestions import suggest_columns, suggest_event_values
from slidesage.outcomes.tables import read_table

CLEAN = "id,time,event\n007,12.5,1\n7,1200,0\n1e5,3,1\nNA,0,0\nJosé,8.25,1\n"
EXPECTED = [("007", 12.5, True), ("7", 1200, False), ("1e5", 3, True), ("NA", 0, False), ("José", 8.25, True)]


def outcomes(content, event_values=("1",), **mapping):
    table = read_table(content if isinstance(content, bytes) else content.encode())
    return read_outcomes(table, ColumnMapping("id", "time", "event", event_values, **mapping))


def values(found):
    return [(outcome.patient, outcome.observed.time, outcome.observed.event) for outcome in found]


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Sheet {number}") if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " , "),
        CLEAN.replace("1200", '"1,200.0"'),
        CLEAN.replace(",1\n", ",1.0\n"),
        CLEAN.replace("\n", ",,\n") + ",,,,\n\n",
        CLEAN.replace("id,time,event", "ID,Time,EVENT"),
        "Follow-up of the 2019 cohort,,\n\n" + CLEAN,
        "sep=,\n" + CLEAN,
        "#Identifier,Months,Status\n#STRING,NUMBER,STRING\n" + CLEAN,
        workbook(
            [["Read me first"]], [["Title"], [], ["id", "time", "event"], *([p, t, int(e)] for p, t, e in EXPECTED)]
        ),
    ],
    ids=lambda _: "",
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(content):
    assert values(outcomes(content)) == EXPECTED


@pytest.mark.parametrize(("yes", "no"), [("0", "1"), ("2", "1"), ("Dead", "Alive"), ("1:DECEASED", "0:LIVING")])
def test_every_coding_of_the_event_gives_the_same_outcomes(yes, no):
    recoded = CLEAN.replace(",1\n", ",YES\n").replace(",0\n", f",{no}\n").replace("YES", yes)
    assert values(outcomes(recoded, (yes.lower(),))) == EXPECTED


def test_each_patient_that_cannot_be_used_has_a_reason():
    found = outcomes("id,time,event\na,1,1\na,1,1\nb,1,1\nb,2,1\nc,NA,1\nd,4,Not Reported\ne,-3,0\n,5,1\n")
    assert {outcome.patient: outcome.problem for outcome in found} == {
        "a": None,
        "b": "The outcomes in rows 4, 5 disagree.",
        "c": "The time is missing in row 6.",
        "d": "The event is missing in row 7.",
        "e": "The time in row 8 is negative.",
        "": "There is no patient id in row 9.",
    }


def test_an_ambiguous_number_is_not_guessed():
    content = "id;time;event\na;1,234;1\nb;56;0\n"
    with pytest.raises(TableError, match="'1,234' could be a fraction or a number of thousands"):
        outcomes(content)
    assert [outcomes(content, decimal=mark)[0].observed.time for mark in ".,"] == [1234, 1.234]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,months,event\na,1,1\n", "no column 'time'. Choose among 'id', 'months', 'event'"),
        ("id,time,event\na,2019-03-01,1\n", "Row 2 has '2019-03-01' in 'time'"),
        ("id,time,event\na,inf,1\n", "Row 2 has 'inf'"),
        ("id,time,event\na,1,Dead\n", "'event' never holds '1'. Choose which of 'Dead'"),
        ("id,time,event\na,1,1\nb,2,1\nc,1,5,1\n", "Row 4 has more cells"),
        ("id,time,event\n", "holds no table"),
        ("", "holds no table"),
        (b"PK\x03\x04 cut short", "workbook cannot be opened"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "not text"),
    ],
)
def test_a_bad_table_gets_a_sentence(content, message):
    with pytest.raises(SlideSageError, match=message):
        outcomes(content)


@pytest.mark.parametrize(
    ("column", "seen", "suggested"),
    [
        ("event", ["0", "1"], ("1",)),
        ("vital_status", ["Alive", "Dead"], ("Dead",)),
        ("censorship", ["0", "1"], ()),
        ("is_alive", ["0", "1"], ()),
        ("status", ["1", "2"], ()),
        ("status", ["Alive", "Dead", "Dead of other causes"], ()),
    ],
)
def test_event_values_are_suggested_only_where_they_are_plain(column, seen, suggested):
    assert suggest_event_values(column, seen) == suggested


def test_no_column_is_suggested_where_several_would_do():
    suggested = suggest_columns(read_table(b"slide_id,case_id,age_years,OS,OS_days,DSS,DSS_days\na,b,1,1,1,1,1\n"))
    assert vars(suggested) == {"patient": "case_id", "time": None, "event": None, "slide": "slide_id"}


@pytest.mark.parametrize(
    ("path", "columns", "event_value", "patients", "usable", "events"),
    [
        ("kirc/outcomes.csv", ("case_id", "DSS_days", "DSS"), "1", 494, 487, 107),
        ("tables/mcat_ucec.csv", ("case_id", "survival_months", "censorship"), "0", 480, 480, 75),
        (
            "tables/cbioportal_data_clinical_patient.txt",
            ("PATIENT_ID", "OS_MONTHS", "OS_STATUS"),
            "1:DECEASED",
            372,
            371,
            131,
        ),
    ],
)
def test_real_tables(data, path, columns, event_value, patients, usable, events):
    found = read_outcomes(read_table((data / path).read_bytes()), ColumnMapping(*columns, (event_value,)))
    assert [len(found), sum(not o.problem for o in found), sum(bool(o.observed.event) for o in found)] == [
        patients,
        usable,
        events,
    ]


def test_the_real_workbook(data):
    table = read_table((data / "tables/tcga_cdr.xlsx").read_bytes())
    assert (len(table.sheets), len(table.rows)) == (9, 11_160)
    assert len(read_outcomes(table, ColumnMapping("bcr_patient_barcode", "OS.time", "OS", ("1",)))) == 11_160


def test_the_suggested_event_is_of_the_same_endpoint_as_the_time():
    table = read_table(b"id,vital_status,OS.time,DSS,DSS.time\na,Dead,1,1,1\n")
    assert [suggest_columns(table, time).event for time in (None, "OS.time", "DSS.time")] == [None, None, "DSS"]


def test_a_minus_is_a_label_beside_a_plus_and_missing_otherwise():
    def labels(other):
        table = read_table(f"id,her2\na,-\nb,{other}\n".encode())
        return [outcome.observed.label for outcome in read_outcomes(table, ColumnMapping("id", label="her2"))]

    assert (labels("++"), labels("high")) == (["-", "++"], [None, "high"])
