"""What administrators do: invite people, reset their passwords, promote and disable them."""

import uuid

from fastapi import APIRouter
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from slidesage_backend.accounts import credentials, invitations
from slidesage_backend.accounts.access import Admin
from slidesage_backend.accounts.in_person import refuse_token
from slidesage_backend.accounts.schemas import InvitationIn, InvitationOut, NewInvitation, PersonChange, PersonOut
from slidesage_backend.accounts.service import as_email, with_email
from slidesage_backend.accounts.sessions import Visitor
from slidesage_backend.accounts.tables import Credential, Invitation, User
from slidesage_backend.audit.service import record
from slidesage_backend.database import now
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.paging import Paging

router = APIRouter(tags=["People"])

_PEOPLE = select(User).where(User.email.is_not(None))


@router.get("/people")
def list_people(admin: Admin, page: Paging) -> list[PersonOut]:
    with admin.site.reading() as db:
        people = db.scalars(_PEOPLE.order_by(func.lower(User.name), User.email))
        return page.of([PersonOut.model_validate(person) for person in people])


@router.patch("/people/{person_id}")
def change_person(person_id: uuid.UUID, body: PersonChange, admin: Admin) -> PersonOut:
    """Links that the person was given or had made are withdrawn when they are disabled or stop being administrator."""
    if body.is_admin or body.disabled is False:
        refuse_token(admin, "make an administrator or enable an account")
    with admin.site.writing() as db:
        person, done = _person(db, person_id), []
        if body.is_admin is not None and body.is_admin != person.is_admin:
            person.is_admin = body.is_admin
            done.append("make an administrator" if body.is_admin else "remove an administrator")
        if body.disabled is not None and body.disabled != (person.disabled_at is not None):
            person.disabled_at = now() if body.disabled else None
            credentials.revoke(db, Credential.user_id == person.id)
            done.append("disable an account" if body.disabled else "enable an account")
        if done and (body.disabled or body.is_admin is False):
            invitations.withdraw(db, (Invitation.email == person.email) | (Invitation.maker_id == person.id))
        administrators = _PEOPLE.where(User.is_admin, User.disabled_at.is_(None))
        if admin.site.settings.has_accounts and db.scalar(administrators.limit(1)) is None:
            raise ConflictError("A server needs an administrator. Make someone else one first.")
        for what in done:
            record(db, admin.user_id, "changed", what, person.email)
    return PersonOut.model_validate(person)


@router.post("/people/{person_id}/reset-link", status_code=201)
def create_reset_link(person_id: uuid.UUID, admin: Admin, visit: Visitor) -> NewInvitation:
    """The old password works until the link is used."""
    refuse_token(admin, "make a reset link")
    if person_id == admin.user_id:
        raise ConflictError("Change your own password under Your account, or ask another administrator for a link.")
    with admin.site.writing() as db:
        email = str(_person(db, person_id).email)
        return _with_link(*invitations.invite(db, visit.origin, email, False, admin.user_id))


@router.get("/invitations")
def list_invitations(admin: Admin, page: Paging) -> list[InvitationOut]:
    """Those that were not used, with expired ones and reset links."""
    with admin.site.reading() as db:
        unused = db.scalars(select(Invitation).order_by(Invitation.email))
        return page.of([InvitationOut.model_validate(invitation) for invitation in unused])


@router.post("/invitations", status_code=201)
def create_invitation(body: InvitationIn, admin: Admin, visit: Visitor) -> NewInvitation:
    """No mail is sent: pass the link on. It replaces any earlier one for the address."""
    refuse_token(admin, "invite people")
    if not admin.site.settings.has_accounts:
        raise ConflictError("A laptop has one owner. Set SLIDESAGE_PUBLIC_URL to make this a server with accounts.")
    email = as_email(body.email)
    with admin.site.writing() as db:
        if with_email(db, email):
            raise ConflictError(f"{email} has an account already. If they cannot sign in, make them a reset link.")
        return _with_link(*invitations.invite(db, visit.origin, email, body.is_admin, admin.user_id))


@router.delete("/invitations/{invitation_id}", status_code=204)
def withdraw_invitation(invitation_id: uuid.UUID, admin: Admin) -> None:
    with admin.site.writing() as db:
        if (invitation := db.get(Invitation, invitation_id)) is None:
            raise NotFoundError("invitation")
        db.delete(invitation)
        record(db, admin.user_id, "deleted", "withdraw a link", invitation.email)


def _person(db: Session, person_id: uuid.UUID) -> User:
    if (person := db.scalar(_PEOPLE.where(User.id == person_id))) is None:
        raise NotFoundError("person")
    return person


def _with_link(invitation: Invitation, link: str) -> NewInvitation:
    return NewInvitation(**dict(InvitationOut.model_validate(invitation)), link=link)
