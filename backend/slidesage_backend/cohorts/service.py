"""Finding a cohort, or something of a cohort's, on behalf of a user."""

import uuid
from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from slidesage_backend.accounts.service import owner_id
from slidesage_backend.audit.service import record
from slidesage_backend.cohorts.tables import Cohort, OfCohort
from slidesage_backend.errors import NotFoundError
from slidesage_backend.sharing.tables import Membership, Role, roles_from

Row = TypeVar("Row", bound=OfCohort)


def visible_to(user_id: uuid.UUID, at_least: Role = "viewer") -> Select[uuid.UUID]:
    """The ids of the user's cohorts. Every route finds its rows through here."""
    own = select(Cohort.id).join(Membership).where(Membership.user_id == user_id)
    return own if at_least == "viewer" else own.where(Membership.role.in_(roles_from(at_least)))


def get_cohort(db: Session, user_id: uuid.UUID, cohort_id: uuid.UUID) -> Cohort:
    cohort = db.scalar(select(Cohort).where(Cohort.id == cohort_id, Cohort.id.in_(visible_to(user_id))))
    if cohort is None:
        raise NotFoundError("cohort")
    return cohort


def create_cohort(db: Session, user_id: uuid.UUID, name: str) -> Cohort:
    """The first user's features are nobody's by name, as are those that the commands make."""
    db.add(cohort := Cohort(owner_id=user_id, name=name, features_of=None if user_id == owner_id(db) else user_id))
    db.flush()
    record(db, user_id, "changed", "create cohort", name, cohort.id)
    return cohort


def is_shared(db: Session, cohort_id: uuid.UUID) -> bool:
    """With anyone but its maker."""
    others = (
        select(Membership.user_id).join(Cohort).where(Cohort.id == cohort_id, Membership.user_id != Cohort.owner_id)
    )
    return db.scalar(others.limit(1)) is not None


def get_visible(db: Session, user_id: uuid.UUID, table: type[Row], row_id: uuid.UUID) -> Row:
    return _one(db, table, select(table).where(table.id == row_id, table.cohort_id.in_(visible_to(user_id))))


def get_within(db: Session, cohort_id: uuid.UUID, table: type[Row], row_id: uuid.UUID) -> Row:
    return _one(db, table, select(table).where(table.id == row_id, table.cohort_id == cohort_id))


def all_within(db: Session, cohort_id: uuid.UUID, table: type[Row]) -> Sequence[Row]:
    return db.scalars(select(table).where(table.cohort_id == cohort_id).order_by(table.created_at)).all()


def _one(db: Session, table: type[Row], query: Select[Row]) -> Row:
    if (row := db.scalar(query)) is None:
        raise NotFoundError(table.__tablename__.replace("_", " "))
    return row
