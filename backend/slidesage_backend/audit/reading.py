"""The log as people read it. Names of cohorts and slides are looked up, for those who may see them."""

import uuid
from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from slidesage_backend.accounts.tables import User
from slidesage_backend.audit.tables import Action, AuditEntry
from slidesage_backend.cohorts.service import visible_to
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.schema import Instant, Output
from slidesage_backend.slides.tables import CohortSlide, Slide


class Filter(BaseModel):
    user_id: uuid.UUID | None = None
    action: Action | None = None
    since: Instant | None = None
    before: Instant | None = None
    """Give it while paging, so that new entries do not shift the pages."""

    def entries(self) -> Select[AuditEntry]:
        """The newest first."""
        query = select(AuditEntry).filter_by(**self.model_dump(include={"user_id", "action"}, exclude_none=True))
        if self.since:
            query = query.where(AuditEntry.created_at >= self.since)
        if self.before:
            query = query.where(AuditEntry.created_at < self.before)
        return query.order_by(AuditEntry.created_at.desc(), AuditEntry.id)


class EntryOut(Output):
    id: uuid.UUID
    created_at: datetime
    user_id: uuid.UUID | None
    person: str | None
    action: Action
    what: str
    name: str | None
    """Of the thing or the person concerned, as it was then."""
    cohort_id: uuid.UUID | None
    cohort: str | None
    """Null once it is deleted."""
    slides: list[str]
    """Names, or ids where a slide is deleted or not the reader's to see."""
    request: str | None
    address: str | None


def entries_out(db: Session, reader_id: uuid.UUID, entries: Sequence[AuditEntry]) -> list[EntryOut]:
    concerned = {entry.cohort_id for entry in entries}
    people = dict(db.execute(select(User.id, User.name)).all())
    cohorts = dict(db.execute(select(Cohort.id, Cohort.name).where(Cohort.id.in_(concerned))).all())
    readable = CohortSlide.cohort_id.in_(concerned), CohortSlide.cohort_id.in_(visible_to(reader_id))
    slides = {
        str(row.id): row.name for row in db.execute(select(Slide.id, Slide.name).join(CohortSlide).where(*readable))
    }
    return [
        EntryOut.model_validate(
            vars(entry)
            | {
                "person": people.get(entry.user_id) if entry.user_id else None,
                "cohort": cohorts.get(entry.cohort_id) if entry.cohort_id else None,
                "slides": [slides.get(one, one) for one in entry.slide_ids],
            }
        )
        for entry in entries
    ]
