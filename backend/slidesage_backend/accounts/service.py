"""Accounts, and the first of them, which owns everything on a laptop."""

import re
import uuid

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.files import write_secret
from slidesage_backend.accounts.credentials import new_secret, revoke
from slidesage_backend.accounts.tables import Credential, User
from slidesage_backend.site import Site


def owner_id(db: Session) -> uuid.UUID:
    """Also the database's identity."""
    user = db.scalar(select(User).order_by(User.created_at).limit(1))
    if user is None:
        db.add(user := User(name="Owner", is_admin=True))
        db.flush()
    return user.id


def site_token(site: Site) -> str | None:
    """From the settings, or else made once and kept in the data folder, so that the link outlasts a restart."""
    if site.settings.has_accounts:
        return None
    if site.settings.token:
        return site.settings.token
    path = site.root / "token"
    if not path.exists():
        write_secret(path, new_secret())
    return path.read_text().strip()


def as_email(typed: str) -> str:
    """ASCII only: other letters can look like someone else's, or become them in lower case."""
    if len(email := typed.strip()) > 254 or not re.fullmatch(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+", email, re.ASCII):
        raise SlideSageError("That is not an email address. Give one, in the form name@example.org.")
    return email.lower()


def awaits_administrator(db: Session) -> bool:
    """Until then, nobody can sign in to a server."""
    return db.scalar(select(User.id).where(User.email.is_not(None)).limit(1)) is None


def with_email(db: Session, email: str) -> User | None:
    return db.scalar(select(User).where(User.email == email))


def open_account(db: Session, email: str, name: str, is_admin: bool) -> User:
    """The first administrator takes the owner's place, and so has all that was stored before there were accounts."""
    user = db.get_one(User, owner_id(db))
    if is_admin and user.email is None:
        revoke(db, Credential.user_id == user.id)
    else:
        db.add(user := User())
    user.email, user.name, user.is_admin = email, name, is_admin
    db.flush()
    return user
