import uuid
from collections import Counter
from typing import Self

from slidesage.figures.style import Chart
from slidesage.outcomes.mapping import ColumnMapping, TimeUnit
from slidesage.outcomes.roster import LeftOut, Roster
from slidesage.outcomes.suggestions import Suggestion
from slidesage_backend.schema import Input, Name, Output


class TableOut(Output):
    id: uuid.UUID
    name: str


class ColumnValue(Output):
    value: str
    rows: int


class Column(Output):
    name: str
    values: list[ColumnValue] | None
    """Null where there are too many different ones for a code."""
    empty_rows: int
    holds_dates: bool
    suggested_event_values: list[str]
    suggested_censored_values: list[str]
    suggested_time_unit: TimeUnit | None


class TableContents(TableOut):
    sheets: list[str]
    sheet: str | None
    rows: int
    columns: list[Column]
    first_rows: list[list[str]]
    suggestion: Suggestion


class OutcomeSource(Input):
    table_id: uuid.UUID
    mapping: ColumnMapping


class OutcomeSetIn(OutcomeSource):
    name: Name


class OutcomeSetOut(Output):
    id: uuid.UUID
    name: str
    table_id: uuid.UUID
    mapping: ColumnMapping


class Counts(Output):
    """Who would be analysed, and all that is left over in both directions."""

    patients: int
    events: int
    classes: dict[str, int]
    """Patients by label. Empty for survival."""
    slides: int
    patients_left_out: list[LeftOut]
    slides_left_out: list[LeftOut]

    @classmethod
    def of(cls, roster: Roster) -> Self:
        return cls(
            patients=len(roster.members),
            events=roster.events,
            classes=Counter(sorted(one.label for one in roster.observed if one.label is not None)),
            slides=len(roster.slides),
            patients_left_out=list(roster.patients_left_out),
            slides_left_out=list(roster.slides_left_out),
        )


class Match(Output):
    patient: str
    slides: list[str]


class OutcomePreview(Output):
    table_patients: int
    """With an outcome, whether or not they have a slide."""
    table_events: int
    matched: Counts
    matches: list[Match]
    unmatched_slides: list[str]
    """Those that no one patient owns, which can be matched by hand."""
    patients: list[str]
    """To match them to: those of the chosen rows."""
    notes: list[str]
    curve: Chart | None
    """Of the matched patients or, while there are none, of the whole table. Null for labels."""
