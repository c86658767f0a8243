"""The dependencies that every guarded route takes."""

import hashlib
import secrets
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Annotated

from fastapi import BackgroundTasks, Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import update
from sqlalchemy.exc import OperationalError

from slidesage_backend.accounts import credentials
from slidesage_backend.accounts.tables import Credential, Kind, User
from slidesage_backend.database import now
from slidesage_backend.errors import ForbiddenError, NotSignedInError
from slidesage_backend.site import Site

_NOTE_USE_EVERY = timedelta(minutes=1)


@dataclass(frozen=True)
class Gate:
    site: Site
    owner_id: uuid.UUID
    token: str | None
    """That of a laptop's link. A server with accounts has none."""
    tickets: set[str] = field(default_factory=set)
    noted: dict[uuid.UUID, datetime] = field(default_factory=dict)
    """When this process last wrote down the use of each credential."""

    def cookie(self, purpose: str = "session") -> str:
        """Browsers do not keep cookies apart by port, so each installation names its own."""
        return f"slidesage-{hashlib.sha256(self.owner_id.bytes).hexdigest()[:8]}-{purpose}"

    def accepts(self, token: str) -> bool:
        return self.token is not None and secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def issue_ticket(self) -> str:
        """Good for one sign-in. It stands in for the token on a browser's command line, which other users can read."""
        self.tickets.add(ticket := credentials.new_secret())
        return ticket


@dataclass(frozen=True)
class SignedIn:
    site: Site
    user_id: uuid.UUID
    is_admin: bool = False
    credential: Credential | None = None
    """The session or the API token. None for the token of a laptop's link."""


async def _gate(request: Request) -> Gate:
    gate: Gate = request.app.state.gate
    return gate


TheGate = Annotated[Gate, Depends(_gate)]


async def signed_in(
    request: Request,
    afterwards: BackgroundTasks,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> SignedIn:
    """It runs for every tile, so a burst of them reads once, and no answer waits for its turn at writing."""
    gate = await _gate(request)
    kind: Kind = "token" if bearer else "session"
    secret = bearer.credentials if bearer else request.cookies.get(gate.cookie(), "")
    if bearer and gate.accepts(secret):
        return SignedIn(gate.site, gate.owner_id, is_admin=True)
    found = await gate.site.database.glance(credentials.find, kind, secret) if secret else None
    if found is None or not _holds(gate, *found):
        raise NotSignedInError(_way_in(gate, kind))
    credential, user = found
    noted = gate.noted.get(credential.id, credential.last_used_at)
    if noted is None or now() - noted > _NOTE_USE_EVERY:
        gate.noted[credential.id] = now()
        afterwards.add_task(_note_use, gate.site, credential.id)
    return SignedIn(gate.site, user.id, user.is_admin or _owns_laptop(gate, user), credential)


def _holds(gate: Gate, credential: Credential, user: User) -> bool:
    idle = now() - (credential.last_used_at or credential.created_at)
    if credential.kind == "session" and idle > gate.site.settings.session_idle:
        return False
    # What was issued to a laptop's owner opens nothing once the data is on a server.
    return _owns_laptop(gate, user) or (user.email is not None and user.disabled_at is None)


def _owns_laptop(gate: Gate, user: User) -> bool:
    return not gate.site.settings.has_accounts and user.id == gate.owner_id


def _way_in(gate: Gate, kind: Kind) -> str:
    if not gate.site.settings.has_accounts:
        return "Sign in with the link that `slidesage serve` prints, or send its token as a bearer token."
    if kind == "token":
        return "This API token is wrong, has expired or was revoked. Make a new one under Your account."
    return "Sign in, or send an API token as a bearer token."


def _note_use(site: Site, credential_id: uuid.UUID) -> None:
    """The answer has left, and a full disk must not break its connection. The next minute's use tries again."""
    with suppress(OperationalError), site.writing() as db:
        db.execute(update(Credential).where(Credential.id == credential_id).values(last_used_at=now()))


Caller = Annotated[SignedIn, Depends(signed_in)]


async def administrator(caller: Caller) -> SignedIn:
    if not caller.is_admin:
        raise ForbiddenError("Only an administrator of this server may do this.")
    return caller


Admin = Annotated[SignedIn, Depends(administrator)]
