"""Rows and columns to each patient's outcome."""

import re
from datetime import datetime

import pytest

from slidesage.errors import TableError
from slidesage.outcomes.factors import other_columns
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.outcomes.suggestions import suggest_columns
from slidesage.outcomes.tables import read_table
from tests.support.tables import outcomes, read, workbook

COHORT = {"a": (12, True), "b": (30, False), "c": (7, True), "d": (41, False)}


def coded(column, yes, no):
    rows = (f"{patient},{time},{yes if event else no}\n" for patient, (time, event) in COHORT.items())
    return f"id,time,{column}\n{''.join(rows)}"


@pytest.mark.parametrize(
    "coding",
    [
        ("event", 1, 0),
        ("died", "TRUE", "FALSE"),
        ("vital_status", "Dead", "Alive"),
        ("censoring", "event", "censored"),
        ("OS_STATUS", "1:DECEASED", "0:LIVING"),
        ("DFS_STATUS", "Recurred/Progressed", "DiseaseFree"),
        ("Vital status recode (study cutoff used)", "Dead", "Alive"),
        ("event (0/1)", 1, 0),
        ("Status (0=died)", 0, 1),
        ("death (1=no 0=yes)", 0, 1),
        ("status (dead=2 alive=1)", 2, 1),
        ("event_0yes_1no", 0, 1),
        ("event (1=censored)", 0, 1),
    ],
)
def test_a_plain_coding_needs_no_option(coding):
    assert outcomes(coded(*coding)) == COHORT


@pytest.mark.parametrize(
    "coding",
    [
        ("censorship", 0, 1),
        ("censorship", 1, 0),
        ("status", 2, 1),
        ("surviving", 0, 1),
        ("zensiert", 0, 1),
        ("alive", "no", "yes"),
        ("vital status", 0, 1),
        ("no_event", 0, 1),
        ("survival status", "no", "yes"),
        ("alive (1=yes)", 0, 1),
        ("status (0=tot)", 0, 1),
    ],
)
def test_a_coding_that_could_be_inverted_is_never_guessed(coding):
    with pytest.raises(TableError, match="Pass --event-value"):
        outcomes(coded(*coding), event=coding[0])
    assert outcomes(coded(*coding), event=coding[0], event_value=[str(coding[1])]) == COHORT


@pytest.mark.parametrize("value", ["1", "deceased"])
def test_a_value_of_cbioportal_goes_by_either_half(value):
    assert outcomes(coded("OS_STATUS", "1:DECEASED", "0:LIVING"), event_value=[value]) == COHORT


@pytest.mark.parametrize(
    ("yes", "no", "third"), [("1", "0", "2"), ("Dead", "Alive", "Daed"), ("Dead", "Alive", "Died")]
)
def test_a_third_value_is_never_censored_unasked(yes, no, third):
    content = f"{coded('status', yes, no)}e,5,{third}\n"
    with pytest.raises(TableError, match=f"'{third}'.*--censored-value"):
        outcomes(content, event_value=[yes])
    assert outcomes(content, event_value=[yes], censored_value=[no, third]) == COHORT | {"e": (5, False)}
    reason = f"'{third}' in row 6 is marked neither as an event nor as none."
    assert outcomes(content, event_value=[yes], censored_value=[no]) == COHORT | {"e": reason}


def test_an_empty_cell_is_censored_only_when_that_is_said():
    assert outcomes(coded("event", 1, ""))["b"] == "The event is missing in row 3."
    assert outcomes(coded("event", 1, ""), censored_value=[""]) == COHORT


def test_each_patient_that_cannot_be_used_has_a_reason():
    assert outcomes("id,time,event\na,1,1\na,1.0,1\nb,1,1\nb,2,1\nc,NA,1\nd,4,Not Reported\ne,-3,0\n,5,1\n") == {
        "a": (1, True),
        "b": "The outcomes in rows 4, 5 disagree: 'time' holds '1', '2'.",
        "c": "The time is missing in row 6.",
        "d": "The event is missing in row 7.",
        "e": "The time in row 8 is negative.",
        "": "There is no patient id in row 9.",
    }


def test_a_patients_rows_complete_each_other():
    content = "record_id,dx_date,last_fu_date,death_date,vital_status\n"
    content += "a,2019-12-25,,,\na,,2020-01-01,2020-01-06,Dead\nb,2020-02-01,,,\nb,,2020-03-02,,Alive\n"
    assert outcomes(content) == outcomes(content, event="") == {"a": (12, True), "b": (30, False)}


def test_a_time_that_cannot_be_believed_leaves_its_patient_out():
    assert outcomes(TWO_COLUMNS + "e,Alive,5,9\n") == COHORT | {
        "e": "Row 6 has 'Alive' in 'vital_status', and yet '5' in 'days_to_death'."
    }
    assert "a code for unknown" in outcomes(coded("event", 1, 0) + "e,50,0\nf,999,0\n")["f"]
    assert outcomes(coded("event", 1, 0) + "e,800,0\nf,999,0\n")["f"] == (999, False)


@pytest.mark.parametrize("unit", [" months", " days 00:00:00", "mo"])
def test_a_unit_in_every_cell_is_passed_over(unit):
    assert outcomes(re.sub(r"(\d+),", rf"\1{unit},", coded("event", 1, 0))) == COHORT


def test_samples_of_one_tcga_patient_are_one_patient():
    content = "sample,OS.time,OS\nTCGA-AB-1234-01,5,1\nTCGA.AB.1234.11A,5,1\nTCGA-AB-12345,6,0\n"
    assert outcomes(content) == {"TCGA-AB-1234": (5, True), "TCGA-AB-12345": (6, False)}


def test_an_ambiguous_number_is_not_guessed():
    content = "id;time;event\na;1,234;1\nb;56;0\n"
    with pytest.raises(TableError, match="'1,234' could be a fraction or a number of thousands"):
        outcomes(content)
    assert [outcomes(content, decimal=mark)["a"][0] for mark in ".,"] == [1234, 1.234]


TWO_COLUMNS = (
    "id,vital_status,days_to_death,days_to_last_follow_up\na,Dead,12,3\nb,Alive,'--,30\nc,Dead,7,\nd,Alive,,41\n"
)


def test_time_from_two_columns_never_puts_a_death_at_the_last_visit():
    expected = COHORT | {"e": "The time is missing in row 6."}
    assert (
        outcomes(TWO_COLUMNS + "e,Dead,,9\n") == outcomes(TWO_COLUMNS + "e,Dead,,9\n", time="days_to_death") == expected
    )
    with pytest.raises(TableError, match=r"No patient without the event has a time.*--follow-up"):
        outcomes(TWO_COLUMNS, follow_up="")


@pytest.mark.parametrize("code", ["0", "-1"])
def test_a_code_for_the_living_is_not_their_time(code):
    content = TWO_COLUMNS.replace("'--", code).replace("Alive,,", f"Alive,{code},")
    with pytest.raises(TableError, match="--follow-up"):
        outcomes(content)
    assert outcomes(content, follow_up="days_to_last_follow_up") == COHORT


def test_none_is_no_time_but_is_a_code():
    assert outcomes(TWO_COLUMNS.replace("'--", "None")) == COHORT
    assert outcomes(coded("recurrence", "Local", "None"), event_value=["Local"]) == COHORT


def test_no_column_of_the_outcome_can_be_a_covariate():
    mapping = ColumnMapping("id", "days_to_death", "vital_status", follow_up="days_to_last_follow_up")
    assert other_columns(read(TWO_COLUMNS).outcomes[0], mapping) == {}


SPANS = [("a", datetime(2019, 12, 25), datetime(2020, 1, 6), 1), ("b", datetime(2020, 2, 1), datetime(2020, 3, 2), 0)]  # noqa: DTZ001


def dated(form):
    return "id;surgery date;last contact;event\n" + "".join(f"{p};{a:{form}};{b:{form}};{e}\n" for p, a, b, e in SPANS)


@pytest.mark.parametrize(
    "content",
    [
        *map(
            dated, ("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y 00:00", "%d-%b-%y", "%B %d, %Y", "%d%b%Y", "%Y-%m-%dT%H:%M:%SZ")
        ),
        "id,surgery date,end date,event\na,43824,43836,1\nb,43862,43892,0\n",
        workbook([["id", "surgery", "last seen", "event"], *SPANS]),
        "id,diagnosis,date of death,last follow-up\na,2019-12-25,2020-01-06,2020-01-01\nb,2020-02-01,,2020-03-02\n",
    ],
    ids=lambda _: "",
)
def test_time_from_dates(content):
    assert outcomes(content) == {"a": (12, True), "b": (30, False)}
    assert outcomes(content, time_unit="years")["b"][0] == pytest.approx(30 / 365.25)


def test_the_order_of_dates_is_never_guessed():
    content = "id,start,end date,event\na,01/02/2020,01/03/2020,1\n"
    with pytest.raises(TableError, match=r"1 February 2020 or 2 January 2020.*--date-order dmy or mdy"):
        outcomes(content)
    assert [outcomes(content, date_order=order)["a"][0] for order in ("dmy", "mdy")] == [29, 1]


def test_a_lost_date_of_death_is_not_censored_and_a_reversed_span_is_left_out():
    content = "id,surgery,death date,last visit\na,2020-01-01,unknown,2021-01-01\nb,2020-01-01,2019-01-01,\n"
    content += "c,2020-01-01,2020-01-03,\n"
    assert outcomes(content) == {
        "a": "The event is missing in row 2.",
        "b": "The end is before the start in row 3.",
        "c": (2, True),
    }


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (coded("event", 1, 0), {"time": "months"}, "no column 'months'. Choose among 'id', 'time', 'event'"),
        (coded("event", "Dead", "Alive"), {"event_value": ["1"]}, "'event' never holds '1'"),
        (coded("event", 1, 0) + "e,inf,1\n", {}, "Row 6 has 'inf'"),
        (coded("event", 1, 0), {"where": ["id=z"]}, "'id' never holds 'z'"),
        (coded("event", 1, 0), {"match": ["slide=z"]}, "'z', who is not in the table"),
        ("id,time,event\na,2019-03-01,1\n", {}, "'time' holds dates.*--start"),
        ("id,last follow-up,event\na,43824,1\nb,43900,0\n", {}, "'last follow-up' holds dates.*--start"),
        ("id,start,end date,event\na,25/01/2020,01/26/2020,1\n", {}, "not all in one order"),
        (dated("%Y-%m-%d") + "c;2020-02-30;2021-01-01;1\n", {}, "Row 4 has '2020-02-30'"),
        (
            "id,start,date,event\na,2020-01-02,2021-03-04,1\nb,2020-05-06,25/01/2021,1\nc,2020-07-08,28/01/2021,0\n",
            {},
            "swapped their days and months",
        ),
        (TWO_COLUMNS.replace("days_to_death", "months_to_death"), {}, "different units"),
        ("id,days,event\na,1.234,1\nb,300,0\n", {}, "'1.234' could be a fraction or a number of thousands"),
        ("id,time,event\na,12 months,1\nb,3 years,0\n", {}, "different units"),
        ("id,follow-up year,event\na,2012,1\nb,2020,0\n", {}, "calendar years"),
        (coded("status", 2, 1), {"where": ["id=b", "id=d"]}, "which of '1', '2'.*--event-value"),
        (coded("event", 0, 0), {}, "No patient has the event"),
        ("a,12,1\nb,30,0\nc,4,1\n", {"patient": "a", "time": "12", "event": "1"}, "first row holds a patient"),
    ],
    ids=lambda _: "",
)
def test_what_cannot_be_read_as_asked_gets_a_sentence(content, options, message):
    with pytest.raises(TableError, match=message):
        outcomes(content, **options)


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("slide_id,case_id,age_years,DSS,DSS_days,OS,OS_days", "s,p,60,1,9,1,9", "case_id OS_days OS"),
        ("id,DSS,DSS.time,PFI,PFI.time", "p,1,9,1,9", "id None None"),
        ("id,time,relapse,death", "p,9,1,1", "id time None"),
        ("id,survival_months,follow_up_months,status", "p,9,9,1", "id None status"),
        ("id,OS_days,OS_months,tumor_status,vital_status", "p,90,3,free,Dead", "id OS_days vital_status"),
        ("Pat. ID,OS,Status", "p,14.5,dead", "Pat. ID OS Status"),
        ("id,months,death date,surgery,vital status", "p,9,2020-01-05,2019-01-05,Dead", "id months vital status"),
        ("id,PFS_months,OS_status", "p,9,1", "id PFS_months None"),
        ("MRN,Follow-up (months),Death (1=yes 0=no)", "p,9,1", "MRN Follow-up (months) Death (1=yes 0=no)"),
        ("id,os_months,er_status", "p,9,1", "id os_months None"),
        (
            "id,survival_status,days_to_last_information,recurrence,days_to_recurrence",
            "p,deceased,300,yes,100\nq,living,900,no,",
            "id days_to_last_information survival_status",
        ),
        ("id,Patienten-ID,time,event", "s,p,9,1", "Patienten-ID time event"),
        ("USUBJID,futime,fustat", "p,9,1", "USUBJID futime fustat"),
        (
            "Study ID,Patient ID,Sample ID,Disease Free (Months),Disease Free Status,Overall Survival (Months),"
            "Overall Survival Status",
            "s,p,q,3,0:DiseaseFree,9,0:LIVING",
            "Patient ID Overall Survival (Months) Overall Survival Status",
        ),
        (
            "cases.case_id,cases.submitter_id,cases.days_to_consent,demographic.days_to_death,"
            "demographic.vital_status,diagnoses.days_to_last_follow_up",
            "74dcdfb4-a637-4111-9a22-4b4bc7bbc8f7,p,20,9,Dead,5\n64dcdfb4-a637-4111-9a22-4b4bc7bbc8f7,q,4,'--,Alive,5",
            "cases.submitter_id demographic.days_to_death demographic.vital_status",
        ),
    ],
    ids=lambda _: "",
)
def test_columns_are_suggested_only_where_one_reading_stands_out(header, row, expected):
    found = suggest_columns(read_table(f"{header}\n{row}\n".encode()))
    assert f"{found.patient} {found.time} {found.event}" == expected


def test_the_suggested_event_is_of_the_same_endpoint_as_the_time():
    table = read_table(b"id,vital_status,OS.time,DSS,DSS.time\na,Dead,9,1,9\n")
    assert [suggest_columns(table, time).event for time in ("OS.time", "DSS.time")] == ["vital_status", "DSS"]
    assert suggest_columns(table, event="DSS").time == "DSS.time"


def test_a_minus_is_a_label_beside_a_plus_and_missing_otherwise():
    def labels(other):
        return [outcome.observed.label for outcome in read(f"id,her2\na,-\nb,{other}\n", label="her2").outcomes]

    assert (labels("++"), labels("high")) == (["-", "++"], [None, "high"])


def test_a_donor_with_two_samples_is_one_patient():
    assert suggest_columns(read_table(b"sample_id,donor,time,event\na,1,5,1\nb,1,5,1\nc,2,6,0\n")).patient == "donor"
