"""Links that let one address in, once: a newcomer's invitation, or a member's way to a new password."""

import uuid
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from slidesage_backend.accounts import credentials
from slidesage_backend.accounts.service import awaits_administrator, open_account, with_email
from slidesage_backend.accounts.tables import Credential, Invitation, User
from slidesage_backend.audit.service import record
from slidesage_backend.database import now
from slidesage_backend.errors import ConflictError, RequestError

_INVITATION_LIFE = timedelta(days=7)
_RESET_LIFE = timedelta(days=1)


class SpentLinkError(RequestError):
    status = 410


def invite(db: Session, origin: str, email: str, is_admin: bool, maker_id: uuid.UUID | None) -> tuple[Invitation, str]:
    """The invitation and its link, which replaces any earlier one. Browsers send a link's fragment to no server."""
    user = with_email(db, email)
    if user and user.disabled_at:
        raise ConflictError(f"The account of {email} is disabled. Enable it first, on the People page.")
    if not is_admin and awaits_administrator(db):
        raise ConflictError("The first person must be an administrator. Add --admin.")
    withdraw(db, Invitation.email == email)
    secret, life = credentials.new_secret(), _RESET_LIFE if user else _INVITATION_LIFE
    invitation = Invitation(
        email=email, is_admin=is_admin, digest=credentials.digest(secret), expires_at=now() + life, maker_id=maker_id
    )
    db.add(invitation)
    what = "make a reset link" if user else "invite a person"
    record(db, maker_id, "changed", f"{what}, as an administrator" if is_admin else what, email)
    db.flush()
    return invitation, f"{origin}/join#invitation={secret}"


def withdraw(db: Session, which: ColumnElement[bool]) -> None:
    db.execute(delete(Invitation).where(which))


def pending(db: Session, which: ColumnElement[bool]) -> Invitation | None:
    return db.scalar(select(Invitation).where(which, Invitation.expires_at > now()))


def with_secret(db: Session, secret: str) -> Invitation:
    if invitation := pending(db, Invitation.digest == credentials.digest(secret)):
        return invitation
    raise SpentLinkError("This link has expired, was used or is incomplete. Ask an administrator for a new one.")


def accept(db: Session, invitation: Invitation, name: str) -> User:
    """Whoever had the account before may be the reason for a reset, so all that they held ends."""
    if user := with_email(db, invitation.email):
        credentials.revoke(db, Credential.user_id == user.id)
        user.is_admin |= invitation.is_admin
        user.password_hash = user.sso_subject = None
        record(db, user.id, "changed", "use a reset link", user.email)
    else:
        user = open_account(db, invitation.email, name, invitation.is_admin)
        record(db, user.id, "changed", "accept an invitation", user.email)
    db.delete(invitation)
    return user
