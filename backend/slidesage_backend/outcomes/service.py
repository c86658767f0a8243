import hashlib
import uuid
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from slidesage.files import written_whole
from slidesage.findings import InputFile
from slidesage.outcomes.mapping import ColumnMapping, Outcome
from slidesage.outcomes.suggestions import read_outcome_table
from slidesage.outcomes.tables import Table
from slidesage.outcomes.targets import Observed
from slidesage_backend.caching import kept
from slidesage_backend.outcomes import tables
from slidesage_backend.outcomes.tables import OutcomeSet, OutcomeTable, Patient
from slidesage_backend.site import Site

_MAPPING = TypeAdapter(ColumnMapping)


def store_table(db: Session, site: Site, cohort_id: uuid.UUID, name: str, content: bytes) -> OutcomeTable:
    db.add(table := OutcomeTable(cohort_id=cohort_id, name=name, sha256=hashlib.sha256(content).hexdigest()))
    db.flush()
    with written_whole(table_path(site, table)) as temporary:
        temporary.write_bytes(content)
    return table


def table_path(site: Site, table: OutcomeTable) -> Path:
    return site.cohort(table.cohort_id) / "tables" / str(table.id)


@kept
def parsed(path: Path, sheet: str | None) -> Table:
    """A stored table never changes, and it is read again at each choice of a column."""
    return read_outcome_table(path.read_bytes(), sheet)


def confirm(
    db: Session, outcome_set: OutcomeSet, table: OutcomeTable, mapping: ColumnMapping, outcomes: Sequence[Outcome]
) -> None:
    """Fill a new outcome set, or replace what an existing one holds."""
    outcome_set.table_id, outcome_set.mapping = table.id, asdict(mapping)
    db.add(outcome_set)
    db.flush()
    of_cohort = select(Patient.name, Patient.id).where(Patient.cohort_id == table.cohort_id)
    patients = dict(db.execute(of_cohort).all())
    if new := {outcome.patient: uuid.uuid4() for outcome in outcomes if outcome.patient not in patients}:
        db.execute(
            insert(Patient), [{"id": id_, "cohort_id": table.cohort_id, "name": name} for name, id_ in new.items()]
        )
    patients |= new
    db.execute(delete(tables.Outcome).where(tables.Outcome.outcome_set_id == outcome_set.id))
    rows = [
        vars(outcome)
        | vars(outcome.observed)
        | {"outcome_set_id": outcome_set.id, "patient_id": patients[outcome.patient]}
        for outcome in outcomes
    ]
    db.execute(insert(tables.Outcome).execution_options(render_nulls=True), rows)


def table_file(db: Session, outcome_set: OutcomeSet) -> InputFile:
    table = db.get_one(OutcomeTable, outcome_set.table_id)
    return InputFile("outcomes", table.name, table.sha256)


def mapping_of(outcome_set: OutcomeSet) -> ColumnMapping:
    return _MAPPING.validate_python(outcome_set.mapping)


def outcomes_of(db: Session, outcome_set: OutcomeSet) -> list[Outcome]:
    row, by_hand = tables.Outcome, mapping_of(outcome_set).slides_by_hand()
    query = select(Patient.name, row.time, row.event, row.label, row.problem, row.slides, row.fields).join_from(
        row, Patient
    )
    return [
        Outcome(name, Observed(time, event, label), problem, tuple(slides), fields, by_hand.get(name, ()))
        for name, time, event, label, problem, slides, fields in db.execute(
            query.where(row.outcome_set_id == outcome_set.id)
        )
    ]
