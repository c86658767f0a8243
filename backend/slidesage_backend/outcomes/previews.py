"""What the user sees before confirming: a table's columns, and what a mapping makes of them."""

import uuid
from itertools import islice

from sqlalchemy.orm import Session

from slidesage.figures.survival import cohort_curve
from slidesage.outcomes import suggestions
from slidesage.outcomes.cells import distinct_values
from slidesage.outcomes.dates import hold_dates
from slidesage.outcomes.events import suggest_censored_values, suggest_event_values
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.outcomes.matching import candidate_owners
from slidesage.outcomes.notes import notes_on
from slidesage.outcomes.reading import read_patients
from slidesage.outcomes.roster import Candidate, draw_up
from slidesage.outcomes.survival import Survival
from slidesage.outcomes.tables import Table
from slidesage.outcomes.targets import as_target
from slidesage.outcomes.units import suggest_time_unit
from slidesage_backend.analyses.sources import of_feature_file, of_slide
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.features.tables import FeatureFile
from slidesage_backend.outcomes import schemas
from slidesage_backend.outcomes.tables import OutcomeTable
from slidesage_backend.slides.service import slides_of

_MOST_CODES = 60


def contents(stored: OutcomeTable, table: Table) -> schemas.TableContents:
    return schemas.TableContents(
        id=stored.id,
        name=stored.name,
        sheets=table.sheets,
        sheet=table.sheet,
        rows=len(table.rows),
        columns=[_column(name, table.values(name)) for name in table.columns],
        first_rows=[cells for _, cells in table.rows[:5]],
        suggestion=suggestions.suggest_columns(table),
    )


def _column(name: str, cells: list[str]) -> schemas.Column:
    distinct = dict.fromkeys(cells)
    # Each code may be spelt in a few ways. A column of measurements need not be counted to the end.
    counts = distinct_values(cells) if len(distinct) <= 5 * _MOST_CODES else None
    counts = counts if counts is not None and len(counts) <= _MOST_CODES else None
    return schemas.Column(
        name=name,
        values=None if counts is None else [schemas.ColumnValue(value=one, rows=rows) for one, rows in counts.items()],
        empty_rows=cells.count(""),
        holds_dates=hold_dates(islice(distinct, 6)),
        suggested_event_values=list(suggest_event_values(name, list(counts or ()))),
        suggested_censored_values=list(suggest_censored_values(name, list(counts or ()))),
        suggested_time_unit=suggest_time_unit(name, islice(distinct, 6)),
    )


def candidates_of(db: Session, cohort_id: uuid.UUID) -> list[Candidate]:
    """Features and the slide of their name are one slide, which is usable if either is."""
    files = all_within(db, cohort_id, FeatureFile)
    found = [*(of_feature_file(file, [], []) for file in files), *(of_slide(s, []) for s in slides_of(db, cohort_id))]
    with_features = {file.name for file in files if not file.check_error}
    candidates = {
        c.name if c.name in with_features else c.id: c for c, _ in found if not (c.problem and c.name in with_features)
    }
    return list(candidates.values())


def preview(table: Table, mapping: ColumnMapping, slides: list[Candidate]) -> schemas.OutcomePreview:
    reading, by_column = read_patients(table, mapping), mapping.slide is not None
    outcomes, usable = reading.outcomes + reading.outside, reading.usable
    roster = draw_up(outcomes, slides, by_column)
    owners = candidate_owners((slide.name for slide in slides), outcomes, by_column)
    shown = as_target(roster.observed or usable)
    return schemas.OutcomePreview(
        table_patients=len(usable),
        table_events=sum(bool(one.event) for one in usable),
        matched=schemas.Counts.of(roster),
        matches=[schemas.Match(patient=m.patient, slides=[slide.name for slide in m.slides]) for m in roster.members],
        unmatched_slides=sorted(name for name, patients in owners.items() if len(patients) != 1),
        patients=sorted(outcome.patient for outcome in reading.outcomes if outcome.patient),
        notes=list(notes_on(table, mapping)),
        curve=cohort_curve(shown, mapping.time_unit) if isinstance(shown, Survival) else None,
    )
