import uuid
from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, Text, false
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.database import Entity

Kind = Literal["session", "token", "browser"]


class User(Entity):
    """Never deleted, since records name their people."""

    __tablename__ = "user"

    name: Mapped[str]
    email: Mapped[str | None] = mapped_column(index=True, unique=True)
    """In lower case. The owner of a laptop has none."""
    is_admin: Mapped[bool] = mapped_column(default=False, server_default=false())
    disabled_at: Mapped[datetime | None]
    signed_in_at: Mapped[datetime | None]
    password_hash: Mapped[str | None]
    sso_subject: Mapped[str | None] = mapped_column(index=True, unique=True)
    """The provider's address and its lasting name for this person, with a space between."""


class Credential(Entity):
    """A browser's session, an API token, or the mark of a browser that has signed in before, which opens nothing."""

    __tablename__ = "credential"

    user_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("user.id"), index=True)
    kind: Mapped[Kind] = mapped_column(Text)
    digest: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    last_used_at: Mapped[datetime | None]
    expires_at: Mapped[datetime | None]


class Invitation(Entity):
    """A link that lets this address in once. For someone who has an account, it resets the password."""

    __tablename__ = "invitation"

    email: Mapped[str] = mapped_column(unique=True)
    is_admin: Mapped[bool]
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]
    maker_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("user.id"))
    """None where the command made it."""


class Attempt(Entity):
    """A password that was tried, counted against one allowance."""

    __tablename__ = "sign_in_attempt"

    allowance: Mapped[str] = mapped_column(index=True)
