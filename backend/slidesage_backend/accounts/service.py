"""An installation has one user, who signs in with its token."""

import secrets
import uuid

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.files import write_secret
from slidesage_backend.accounts.tables import User
from slidesage_backend.site import Site


def owner_id(db: Session) -> uuid.UUID:
    user = db.scalar(select(User).order_by(User.created_at))
    if user is None:
        db.add(user := User(name="Owner"))
        db.flush()
    return user.id


def site_token(site: Site) -> str:
    """From the settings, or else made once and kept in the data folder, so that a restart signs nobody out."""
    if site.settings.token:
        return site.settings.token
    path = site.root / "token"
    if not path.exists():
        write_secret(path, secrets.token_urlsafe(32))
    return path.read_text().strip()
