"""Putting things in the bin, and taking them out again."""

import uuid
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, or_, select, update
from sqlalchemy.orm import Session

from slidesage_backend.analyses import orchestration
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.audit.service import record
from slidesage_backend.audit.tables import Action
from slidesage_backend.bin.kinds import BINNABLE, KINDS, going_along
from slidesage_backend.bin.tables import BinEntry
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.database import seeing_bin
from slidesage_backend.errors import ConflictError
from slidesage_backend.fusions import service as fusions
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.tables import UNDER_WAY, Checked, Job
from slidesage_backend.morphometry import service as measurements
from slidesage_backend.morphometry.tables import Measurement
from slidesage_backend.runs import service as runs
from slidesage_backend.slides.tables import CohortSlide, Slide
from slidesage_backend.studies.comparisons import request_comparisons
from slidesage_backend.studies.tables import Study, StudyMember


def put_in_bin(db: Session, user_id: uuid.UUID, *rows: Any) -> None:
    """Rows of one kind and of one cohort, as one entry. Whatever they are waiting for is cancelled."""
    if not rows:
        return
    db.add(entry := BinEntry(id=uuid.uuid4(), kind=rows[0].__tablename__, user_id=user_id))
    for row in rows:
        row.bin_id = entry.id
    with seeing_bin(db):
        entry.cohort_id = _cohort_of(db, rows[0])
        db.flush()
        for table, following in going_along(entry.id):
            _update(db, table, following & table.bin_id.is_(None), bin_id=entry.id)
        for running in (row for table in (Analysis, Measurement, Fusion) for row in rows_in(db, entry, table)):
            stop(db, running)
        db.flush()
        _update(db, Job, _is_check_of(entry) & Job.state.in_(UNDER_WAY), state="cancelled")
        studies = _studies_of(db, entry)
    _compare(db, studies)


def restore(db: Session, user_id: uuid.UUID, entry: BinEntry) -> None:
    """Checks that were cancelled go on. An analysis that was running is resumed by its user."""
    kind = KINDS[entry.kind]
    with seeing_bin(db):
        rows, studies = rows_in(db, entry), _studies_of(db, entry)
        needed = {one for row in rows for one in kind.needs(row) if one}
        for other in KINDS.values():
            binned = select(other.table.name).where(other.table.id.in_(needed), other.table.bin_id.is_not(None))
            if name := db.scalar(binned):
                raise ConflictError(f"It needs the {other.noun} '{name}', which is in the bin too. Restore that first.")
    for row in rows if kind.one_of_a_name else []:
        if db.scalar(select(kind.table.id).filter_by(cohort_id=entry.cohort_id, name=row.name)):
            raise ConflictError(f"The cohort has another {kind.noun} called '{row.name}'. Delete that first.")
    note(db, user_id, "changed", "restore {}", entry)
    with seeing_bin(db):
        for job in db.scalars(select(Job).where(_is_check_of(entry), Job.state == "cancelled")).all():
            jobs.retry(db, job)
    for table in BINNABLE:
        _update(db, table, table.bin_id == entry.id, bin_id=None)
    db.delete(entry)
    _compare(db, studies)


def refuse_if_needed(db: Session, entry: BinEntry, others: Sequence[BinEntry]) -> None:
    """By one of the others, which could then not come back whole."""
    ids = {row.id for row in rows_in(db, entry)}
    for other in others:
        kind = KINDS[other.kind]
        if row := next((row for row in rows_in(db, other) if ids.intersection(kind.needs(row))), None):
            raise ConflictError(f"The {kind.noun} '{row.name}' in the bin needs it. Delete that for good first.")


def rows_in(db: Session, entry: BinEntry, table: Any = None) -> Sequence[Any]:
    """By default those that were chosen."""
    with seeing_bin(db):
        return db.scalars(select(table or KINDS[entry.kind].table).filter_by(bin_id=entry.id)).all()


def names_in(db: Session, entry: BinEntry) -> Sequence[str]:
    table = KINDS[entry.kind].table
    with seeing_bin(db):
        return db.scalars(select(table.name).filter_by(bin_id=entry.id).order_by(table.name)).all()


def note(db: Session, user_id: uuid.UUID | None, action: Action, what: str, *entries: BinEntry) -> None:
    """In the audit log, which may not hold the name of a file."""
    names: dict[tuple[str, uuid.UUID], str] = {}
    with seeing_bin(db):
        for kind in {entry.kind for entry in entries if not KINDS[entry.kind].is_file}:
            table = KINDS[kind].table
            binned = select(table.bin_id, table.name).where(table.bin_id.is_not(None))
            names |= {(kind, bin_id): name for bin_id, name in db.execute(binned)}
    for entry in entries:
        name = names.get((entry.kind, entry.id))
        record(db, user_id, action, what.format(KINDS[entry.kind].noun), name, entry.cohort_id)


def stop(db: Session, work: Analysis | Measurement | Fusion) -> None:
    if isinstance(work, Analysis):
        orchestration.cancel(db, work)
    elif isinstance(work, Measurement):
        runs.cancel(db, work, measurements.plan_of)
    else:
        runs.cancel(db, work, fusions.plan_of)


def _cohort_of(db: Session, row: Any) -> uuid.UUID | None:
    if isinstance(row, Slide):
        return db.scalar(select(CohortSlide.cohort_id).filter_by(slide_id=row.id))
    return row.id if isinstance(row, Cohort) else getattr(row, "cohort_id", None)


def _is_check_of(entry: BinEntry) -> ColumnElement[bool]:
    checked: list[Any] = [table for table in BINNABLE if issubclass(table, Checked)]
    columns = [*(table.check_key for table in checked), Slide.relink_key, Cohort.simulation_key]
    return or_(*(Job.key.in_(select(column).where(column.class_.bin_id == entry.id)) for column in columns))


def _studies_of(db: Session, entry: BinEntry) -> list[uuid.UUID]:
    members: Select[uuid.UUID] = select(StudyMember.study_id).filter_by(bin_id=entry.id)
    return [*db.scalars(members), *db.scalars(select(Study.id).filter_by(bin_id=entry.id))]


def _compare(db: Session, study_ids: list[uuid.UUID]) -> None:
    """A study that has lost or regained a member may compare other encoders."""
    db.flush()
    db.expire_all()
    request_comparisons(db, db.scalars(select(Study).where(Study.id.in_(study_ids))).all())


def _update(db: Session, table: Any, where: ColumnElement[bool], **values: object) -> None:
    db.execute(update(table).where(where).values(values).execution_options(synchronize_session=False))
