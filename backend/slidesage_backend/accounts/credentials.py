"""Sessions and API tokens. Only their hashes are stored, so a copy of the database signs nobody in."""

import hashlib
import secrets
import uuid
from datetime import timedelta

from sqlalchemy import ColumnElement, bindparam, delete, select
from sqlalchemy.orm import Session

from slidesage_backend.accounts.tables import Credential, Kind, User
from slidesage_backend.database import now, prepared

_FIND = prepared(
    select(Credential, User)
    .join(User)
    .where(Credential.digest == bindparam("digest"), Credential.kind == bindparam("kind"))
    .where(Credential.expires_at.is_(None) | (Credential.expires_at > bindparam("now")))
)


def digest(secret: str) -> str:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def issue(
    db: Session, user_id: uuid.UUID, kind: Kind, life: timedelta | None, name: str = ""
) -> tuple[Credential, str]:
    """The credential, and its secret. A token's prefix lets scanners find one that was pasted somewhere."""
    secret = f"slidesage_{new_secret()}" if kind == "token" else new_secret()
    expires_at = now() + life if life else None
    db.add(
        credential := Credential(user_id=user_id, kind=kind, digest=digest(secret), name=name, expires_at=expires_at)
    )
    db.flush()
    return credential, secret


def find(db: Session, kind: Kind, secret: str) -> tuple[Credential, User] | None:
    """Unless it has expired. One indexed read."""
    found = db.execute(_FIND, {"digest": digest(secret), "kind": kind, "now": now()}).first()
    return (found[0], found[1]) if found else None


def revoke(db: Session, *which: ColumnElement[bool]) -> None:
    db.execute(delete(Credential).where(*which))
