import uuid
from collections.abc import Sequence
from datetime import datetime

from fastapi import APIRouter
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from slidesage_backend.accounts.access import Caller
from slidesage_backend.accounts.tables import User
from slidesage_backend.bin import service
from slidesage_backend.bin.emptying import delete_for_good, due_at
from slidesage_backend.bin.kinds import KINDS
from slidesage_backend.bin.tables import BinEntry
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.database import seeing_bin
from slidesage_backend.errors import NotFoundError
from slidesage_backend.paging import Paging
from slidesage_backend.schema import Output
from slidesage_backend.sharing.service import require_role, role_in
from slidesage_backend.sharing.tables import Membership, Role, roles_from

router = APIRouter(prefix="/bin", tags=["Bin"])

_NAMED = 3


class BinEntryOut(Output):
    id: uuid.UUID
    kind: str
    """Such as `slide` or `feature set`."""
    count: int
    """Slides that were deleted together are one entry."""
    names: list[str]
    """Of the first few."""
    cohort_id: uuid.UUID | None
    cohort: str | None
    deleted_by: str
    deleted_at: datetime
    due_at: datetime
    """When it is deleted for good."""
    can_delete: bool


class BinRules(Output):
    days: int


@router.get("")
def list_bin(page: Paging, caller: Caller) -> list[BinEntryOut]:
    """What the caller may restore, the latest first. What is in a cohort that is itself here is not listed apart."""
    with caller.site.reading() as db, seeing_bin(db):
        latest = _open_to(caller.user_id, "editor").order_by(BinEntry.created_at.desc(), BinEntry.id)
        return [_out(db, caller, entry) for entry in db.scalars(page.cut(db, latest)).all()]


@router.get("/rules")
def get_bin_rules(caller: Caller) -> BinRules:
    """How long things wait in the bin."""
    return BinRules(days=caller.site.settings.bin_days)


@router.post("/{entry_id}/restore", status_code=204)
def restore_from_bin(entry_id: uuid.UUID, caller: Caller) -> None:
    """With all that went along with it."""
    with caller.site.writing() as db:
        service.restore(db, caller.user_id, _get(db, caller.user_id, entry_id, "editor"))


@router.delete("/{entry_id}", status_code=204)
def delete_from_bin(entry_id: uuid.UUID, caller: Caller) -> None:
    """For good, with what only it needed. Files that were imported in place stay."""

    def choose(db: Session) -> list[BinEntry]:
        entry = _get(db, caller.user_id, entry_id, "owner")
        service.refuse_if_needed(db, entry, _all(db, caller.user_id, "editor"))
        return [entry]

    delete_for_good(caller.site, caller.user_id, choose)


@router.delete("", status_code=204)
def empty_bin(caller: Caller) -> None:
    """All that the caller may delete for good."""
    delete_for_good(caller.site, caller.user_id, lambda db: _all(db, caller.user_id, "owner"))


def _open_to(user_id: uuid.UUID, least: Role) -> Select[BinEntry]:
    """To be run under `seeing_bin`. A cohort itself is open to its owners alone."""

    def cohorts(role: Role) -> Select[uuid.UUID]:
        return select(Membership.cohort_id).where(Membership.user_id == user_id, Membership.role.in_(roles_from(role)))

    in_use = BinEntry.cohort_id.in_(select(Cohort.id).where(Cohort.bin_id.is_(None)))
    return select(BinEntry).where(
        (BinEntry.cohort_id.is_(None) & (BinEntry.user_id == user_id))
        | (BinEntry.cohort_id.in_(cohorts(least)) & in_use)
        | (BinEntry.cohort_id.in_(cohorts("owner")) & (BinEntry.kind == Cohort.__tablename__))
    )


def _all(db: Session, user_id: uuid.UUID, least: Role) -> Sequence[BinEntry]:
    with seeing_bin(db):
        return db.scalars(_open_to(user_id, least)).all()


def _get(db: Session, user_id: uuid.UUID, entry_id: uuid.UUID, least: Role) -> BinEntry:
    with seeing_bin(db):
        if (entry := db.scalar(_open_to(user_id, "viewer").where(BinEntry.id == entry_id))) is None:
            raise NotFoundError("entry in the bin")
    if entry.cohort_id:
        require_role(db, user_id, entry.cohort_id, least)
    return entry


def _out(db: Session, caller: Caller, entry: BinEntry) -> BinEntryOut:
    names, cohort_id = service.names_in(db, entry), entry.cohort_id
    return BinEntryOut(
        id=entry.id,
        kind=KINDS[entry.kind].noun,
        count=len(names),
        names=list(names[:_NAMED]),
        cohort_id=cohort_id,
        cohort=db.get_one(Cohort, cohort_id).name if cohort_id else None,
        deleted_by=db.get_one(User, entry.user_id).name,
        deleted_at=entry.created_at,
        due_at=due_at(caller.site, entry),
        can_delete=cohort_id is None or role_in(db, caller.user_id, cohort_id) == "owner",
    )
