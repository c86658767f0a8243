import uuid
from datetime import datetime
from typing import Annotated

from pydantic import Field

from slidesage_backend.schema import Input, Name, Output

Typed = Annotated[str, Field(max_length=1000)]


class Ways(Output):
    """Of signing in."""

    has_accounts: bool
    """False on a laptop, whose way is the link that it prints."""
    awaits_administrator: bool
    sso_name: str | None


class LinkSignIn(Input):
    token: Typed


class PasswordSignIn(Input):
    email: Typed
    password: Typed


class Me(Output):
    id: uuid.UUID
    name: str
    email: str | None
    """The owner of a laptop has none."""
    is_admin: bool
    has_password: bool
    has_accounts: bool
    """False on a laptop, where there is nobody else."""


class AccountChange(Input):
    name: Name


class PasswordChange(Input):
    current: Typed
    new: Typed


class TokenIn(Input):
    name: Name
    days: int | None = Field(None, ge=1, le=3650)
    """Until it expires. Without it, it lasts until it is revoked."""


class TokenOut(Output):
    id: uuid.UUID
    name: str
    created_at: datetime
    last_used_at: datetime | None
    """To the minute."""
    expires_at: datetime | None


class NewToken(TokenOut):
    token: str
    """Shown only this once."""


class PersonOut(Output):
    id: uuid.UUID
    name: str
    email: str
    is_admin: bool
    created_at: datetime
    signed_in_at: datetime | None
    disabled_at: datetime | None


class PersonChange(Input):
    is_admin: bool | None = None
    disabled: bool | None = None
    """Disabling ends the person's sessions and revokes their tokens. Their cohorts stay."""


class InvitationIn(Input):
    email: Typed
    is_admin: bool = False


class InvitationOut(Output):
    id: uuid.UUID
    email: str
    is_admin: bool
    expires_at: datetime


class NewInvitation(InvitationOut):
    link: str
    """To pass on. Shown only this once."""


class InvitationSecret(Input):
    secret: Typed
    """What follows `#invitation=` in the link."""


class InvitationPreview(Output):
    email: str
    name: str | None
    """Of the account, where the link resets its password."""


class Acceptance(InvitationSecret):
    name: Name
    password: Typed
