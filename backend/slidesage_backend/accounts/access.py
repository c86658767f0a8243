"""The dependency that every guarded route takes."""

import hashlib
import secrets
import uuid
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from slidesage_backend.errors import NotSignedInError
from slidesage_backend.site import Site


@dataclass(frozen=True)
class Gate:
    site: Site
    owner_id: uuid.UUID
    token: str
    tickets: set[str] = field(default_factory=set)

    @property
    def cookie(self) -> str:
        """Browsers do not keep cookies apart by port, so each installation names its own."""
        return f"slidesage-{hashlib.sha256(self.owner_id.bytes).hexdigest()[:8]}"

    def accepts(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def issue_ticket(self) -> str:
        """Good for one sign-in. It stands in for the token on a browser's command line, which other users can read."""
        self.tickets.add(ticket := secrets.token_urlsafe(32))
        return ticket


@dataclass(frozen=True)
class SignedIn:
    site: Site
    user_id: uuid.UUID


async def _signed_in(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
) -> SignedIn:
    gate: Gate = request.app.state.gate
    if not gate.accepts(bearer.credentials if bearer else request.cookies.get(gate.cookie, "")):
        raise NotSignedInError(
            "Sign in with the link that `slidesage serve` prints, or send its token as a bearer token."
        )
    return SignedIn(gate.site, gate.owner_id)


Caller = Annotated[SignedIn, Depends(_signed_in)]
