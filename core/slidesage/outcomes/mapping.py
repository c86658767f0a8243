"""What a table's columns mean, and what is then known of each patient."""

from dataclasses import dataclass
from typing import Literal

from slidesage.outcomes.barcodes import patient_id
from slidesage.outcomes.cells import DecimalMark
from slidesage.outcomes.dates import DateOrder
from slidesage.outcomes.filters import RowFilter
from slidesage.outcomes.targets import Observed

TimeUnit = Literal["days", "months", "years"]
DAYS_IN: dict[TimeUnit, float] = {"days": 1, "months": 365.25 / 12, "years": 365.25}


@dataclass(frozen=True)
class HandMatch:
    slide: str
    patient: str


@dataclass(frozen=True)
class ColumnMapping:
    patient: str
    time: str | None = None
    event: str | None = None
    """With `follow_up` it may be left out: the event then happened wherever `time` is filled."""
    event_values: tuple[str, ...] = ()
    """The values that mean that the event happened."""
    slide: str | None = None
    """Without it, slides are matched by file name."""
    time_unit: TimeUnit | None = None
    """Labels the axes, and lets a frozen model's predicted curves be set against another cohort's times."""
    decimal: DecimalMark | None = None
    sheet: str | None = None
    label: str | None = None
    """A column of classes, in place of the time and the event."""
    censored_values: tuple[str, ...] | None = None
    """Those that mean that it did not. Any other is left out. Needed only where the remaining values are not plain."""
    follow_up: str | None = None
    """The time of those without the event, where `time` is only for those with it."""
    start: str | None = None
    """A column of dates. With it, `time` and `follow_up` are dates too, and are counted from it in `time_unit`."""
    date_order: DateOrder | None = None
    where: tuple[RowFilter, ...] = ()
    """Only rows that pass every filter are used."""
    by_hand: tuple[HandMatch, ...] = ()
    """These come before any other way of matching."""

    def columns(self) -> list[str]:
        """Those that hold the patient or the outcome."""
        return list(filter(None, (self.patient, self.time, self.follow_up, self.start, self.event, self.label)))

    def slides_by_hand(self) -> dict[str, tuple[str, ...]]:
        """By patient."""
        slides: dict[str, tuple[str, ...]] = {}
        for slide, patient in {match.slide: patient_id(match.patient) for match in self.by_hand}.items():
            slides[patient] = (*slides.get(patient, ()), slide)
        return slides


@dataclass(frozen=True)
class Outcome:
    patient: str
    observed: Observed
    problem: str | None
    """Why this patient cannot be used."""
    slides: tuple[str, ...]
    """What the slide column names."""
    fields: dict[str, str]
    """The patient's cells, by column, where all their rows agree."""
    by_hand: tuple[str, ...] = ()
