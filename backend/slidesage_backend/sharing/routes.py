import uuid

from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.accounts.access import Caller
from slidesage_backend.accounts.in_person import refuse_token
from slidesage_backend.accounts.tables import User
from slidesage_backend.audit.service import record
from slidesage_backend.cohorts.service import get_cohort
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.paging import Paging
from slidesage_backend.schema import Input, Output
from slidesage_backend.sharing.service import set_role
from slidesage_backend.sharing.tables import Membership, Role

router = APIRouter(tags=["Sharing"])


class Colleague(Output):
    id: uuid.UUID
    name: str
    email: str | None
    is_admin: bool


class Member(Colleague):
    role: Role
    disabled: bool


class RoleIn(Input):
    role: Role


class HandOver(Input):
    leaver: uuid.UUID
    successor: uuid.UUID


class HandedOver(Output):
    cohorts: int


@router.get("/colleagues")
def list_colleagues(caller: Caller, page: Paging) -> list[Colleague]:
    """Everyone whom a cohort can be shared with."""
    with caller.site.reading() as db:
        active = select(User).where(User.email.is_not(None), User.disabled_at.is_(None)).order_by(User.name, User.id)
        return list(map(Colleague.model_validate, db.scalars(page.cut(db, active))))


@router.get("/cohorts/{cohort_id}/members")
def list_members(cohort_id: uuid.UUID, caller: Caller, page: Paging) -> list[Member]:
    with caller.site.reading() as db:
        ours = Membership.cohort_id == get_cohort(db, caller.user_id, cohort_id).id
        rows = db.execute(select(User, Membership.role).join(Membership).where(ours).order_by(User.name, User.id))
        return page.of([_member(user, role) for user, role in rows])


@router.put("/cohorts/{cohort_id}/members/{user_id}")
def set_member(cohort_id: uuid.UUID, user_id: uuid.UUID, body: RoleIn, caller: Caller) -> Member:
    """A viewer looks and downloads. An editor also changes and runs. An owner also shares, purges and deletes."""
    with caller.site.writing() as db:
        _change(db, caller, cohort_id, user := _person(db, user_id), body.role)
        return _member(user, body.role)


@router.delete("/cohorts/{cohort_id}/members/{user_id}", status_code=204)
def remove_member(cohort_id: uuid.UUID, user_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        _change(db, caller, cohort_id, _person(db, user_id), None)


@router.post("/cohorts/{cohort_id}/leave", status_code=204)
def leave_cohort(cohort_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        _change(db, caller, get_cohort(db, caller.user_id, cohort_id).id, _person(db, caller.user_id), None)


@router.post("/hand-overs")
def hand_over(body: HandOver, caller: Caller) -> HandedOver:
    """The successor becomes an owner of each cohort that a disabled account owns, and that has no other owner."""
    refuse_token(caller, "hand over cohorts")
    with caller.site.writing() as db:
        leaver, successor = _person(db, body.leaver), _person(db, body.successor)
        if leaver.disabled_at is None:
            raise ConflictError(f"{leaver.name} can still sign in, and share their cohorts themselves.")
        owned = select(Membership.cohort_id).filter_by(role="owner")
        looked_after = owned.join(User).where(User.disabled_at.is_(None))
        orphans = db.scalars(owned.filter_by(user_id=leaver.id).except_(looked_after)).all()
        for cohort_id in orphans:
            _change(db, caller, cohort_id, successor, "owner")
        return HandedOver(cohorts=len(orphans))


def _person(db: Session, user_id: uuid.UUID) -> User:
    if (user := db.get(User, user_id)) is None:
        raise NotFoundError("person")
    return user


def _change(db: Session, caller: Caller, cohort_id: uuid.UUID, user: User, role: Role | None) -> None:
    set_role(db, cohort_id, user.id, role)
    ending = "leave cohort" if user.id == caller.user_id else "stop sharing"
    record(db, caller.user_id, "changed", f"share as {role}" if role else ending, user.name, cohort_id)


def _member(user: User, role: Role) -> Member:
    return Member(**dict(Colleague.model_validate(user)), role=role, disabled=user.disabled_at is not None)
