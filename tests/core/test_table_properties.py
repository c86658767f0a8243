"""Seeded properties of the parsers, each against a writer that is not ours."""

import csv
import io
from contextlib import suppress
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from slidesage.errors import SlideSageError, TableError
from slidesage.outcomes.cells import as_number, decimal_mark
from slidesage.outcomes.dates import as_date, date_order
from slidesage.outcomes.mapping import Outcome
from slidesage.outcomes.matching import candidate_owners
from slidesage.outcomes.targets import Observed
from tests.support.tables import outcomes, workbook

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)

ids = st.text("0017eEP-_.é", min_size=1, max_size=6).filter(lambda text: any(map(str.isalnum, text)))
times = st.integers(0, 999_999).map(lambda hundredths: hundredths / 100)
cohorts = st.dictionaries(ids, st.tuples(times, st.booleans()), min_size=1, max_size=8).filter(
    lambda cohort: any(event for _, event in cohort.values())
)


@seeded
@given(
    cohorts,
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["", "A title\n\n", "# made by a script, v2\n"]),
    st.text('ab ,;"\n', max_size=6),
    st.permutations(range(4)),
)
def test_what_a_csv_writer_writes_is_read_back(cohort, separator, mark, quoting, above, note, order):
    rows = [[patient, str(time).replace(".", mark), int(event), note] for patient, (time, event) in cohort.items()]
    writer = csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerows([row[i] for i in order] for row in [["id", "time", "event", "note"], *rows])
    assert outcomes(above + text.getvalue()) == cohort


@settings(seeded, max_examples=20)
@given(cohorts, st.integers(0, 3), st.integers(0, 3))
def test_what_a_workbook_writer_writes_is_read_back(cohort, down, across):
    rows = [["id", "time", "event"], *([patient, *outcome] for patient, outcome in cohort.items())]
    assert outcomes(workbook([*[[]] * down, *([None] * across + row for row in rows)])) == cohort


@seeded
@given(st.lists(times, min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_numbers_are_read_under_any_grouping(values, marks):
    cells = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values]
    assert [as_number(cell, decimal_mark(cells, "time")) for cell in cells] == values


@seeded
@given(
    st.lists(st.dates(date(1969, 1, 1), date(2068, 12, 31)), min_size=1, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%y/%m/%d", "%Y%m%d", "%d %b %Y", "%b %d, %y"]),
)
def test_dates_are_read_rightly_or_asked_about(days, form):
    cells = [f"{day:{form}}" for day in days]
    try:
        order = date_order(cells)
    except TableError as error:
        order = form[1::3].lower()
        assert order in str(error).partition("--date-order")[2]  # noqa: PT017
    assert [as_date(cell, order) for cell in cells] == days


@seeded
@given(st.sets(st.text("01", min_size=1, max_size=4), min_size=1), st.text("01", min_size=1, max_size=4))
def test_a_slide_goes_only_to_the_id_that_it_has_whole(patients, owner):
    found = [Outcome(patient, Observed(), None, (), {}) for patient in patients]
    assert candidate_owners([f"{owner}_1"], found, False) == {f"{owner}_1": [owner] if owner in patients else []}


PIECES = ["id", "time", "event", "start", "death date", "last visit", "1", "0", "1,5", "01/02/20", "Total", "NA", "1e9"]


@settings(seeded, max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, *',,,,;\t\n\n\n"# ']), max_size=60))
def test_any_text_gives_outcomes_or_a_sentence(pieces):
    with suppress(SlideSageError):
        for found in outcomes("id,time,event\n" * (len(pieces) % 2) + "".join(pieces)).values():
            assert isinstance(found, str) or found[0] >= 0
