"""Signing a browser in and out."""

import uuid
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Literal

from fastapi import Depends, Request, Response
from sqlalchemy.orm import Session

from slidesage_backend.accounts import credentials
from slidesage_backend.accounts.access import Gate, TheGate
from slidesage_backend.accounts.tables import Credential, User
from slidesage_backend.audit.service import CALLERS_ADDRESS, record
from slidesage_backend.database import now

_KNOWN_FOR = timedelta(days=365)


@dataclass(frozen=True)
class Visit:
    """A request from someone who may not be signed in, and the cookies of its answer."""

    gate: Gate
    request: Request
    response: Response

    @property
    def address(self) -> str:
        return CALLERS_ADDRESS.get() or ""

    @property
    def origin(self) -> str:
        """For links. The guard has checked the Host header."""
        return self.gate.site.settings.public_url or str(self.request.base_url).rstrip("/")

    def cookie(self, purpose: str) -> str:
        return self.request.cookies.get(self.gate.cookie(purpose), "")

    def set_cookie(
        self, purpose: str, value: str, life: timedelta, samesite: Literal["strict", "lax"] = "strict"
    ) -> None:
        secure = self.request.url.scheme == "https" or self.origin.startswith("https:")
        name, seconds = self.gate.cookie(purpose), int(life.total_seconds())
        self.response.set_cookie(name, value, seconds, path="/api", secure=secure, httponly=True, samesite=samesite)

    def drop_cookie(self, purpose: str) -> None:
        self.set_cookie(purpose, "", timedelta(0))


async def visit_of(gate: TheGate, request: Request, response: Response) -> Visit:
    return Visit(gate, request, response)


Visitor = Annotated[Visit, Depends(visit_of)]


def begin(db: Session, visit: Visit, user: User, how: str) -> None:
    """Always with a new secret, in the place of any session that the browser had."""
    credentials.revoke(db, Credential.kind != "token", Credential.expires_at < now())
    _revoke_session(db, visit)
    life = visit.gate.site.settings.session_life
    visit.set_cookie("session", credentials.issue(db, user.id, "session", life)[1], life)
    if user.password_hash and known_browser(db, visit, user) is None:
        visit.set_cookie(_mark_of(user), credentials.issue(db, user.id, "browser", _KNOWN_FOR)[1], _KNOWN_FOR)
    user.signed_in_at = now()
    record(db, user.id, "signed_in", f"sign in with {how}")


def end(visit: Visit) -> None:
    visit.drop_cookie("session")
    visit.response.headers["Clear-Site-Data"] = '"cache"'
    with visit.gate.site.reading() as db:
        found = credentials.find(db, "session", visit.cookie("session"))
    if found:
        with visit.gate.site.writing() as db:
            _revoke_session(db, visit)
            record(db, found[1].id, "signed_in", "sign out")


def known_browser(db: Session, visit: Visit, user: User) -> uuid.UUID | None:
    """The mark that this browser got when it signed in to this account."""
    found = credentials.find(db, "browser", visit.cookie(_mark_of(user)))
    return found[0].id if found and found[1].id == user.id else None


def _mark_of(user: User) -> str:
    """Sixteen cookies at most, so that colleagues can share a browser without the header growing for ever."""
    return f"browser-{user.id.hex[0]}"


def _revoke_session(db: Session, visit: Visit) -> None:
    credentials.revoke(db, Credential.digest == credentials.digest(visit.cookie("session")))
