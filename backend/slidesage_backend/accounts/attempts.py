"""The limit on guessing passwords. It is counted in the database, so it holds over restarts and across processes."""

import ipaddress
import math
import uuid
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from slidesage_backend.accounts.credentials import digest
from slidesage_backend.accounts.tables import Attempt
from slidesage_backend.database import now
from slidesage_backend.errors import RequestError
from slidesage_backend.site import Site

WINDOW = timedelta(minutes=15)

Allowances = dict[str, int]
"""How many wrong passwords each may use in the window."""


class TooManyAttemptsError(RequestError):
    status = 429

    def __init__(self, wait: timedelta) -> None:
        seconds = math.ceil(wait.total_seconds())
        super().__init__(f"Too many wrong passwords were tried. Try again in {math.ceil(seconds / 60)} min.")
        self.headers = {"Retry-After": str(seconds)}


def of_stranger(email: str, address: str) -> Allowances:
    """One machine runs out long before the account does, so it cannot lock the account's owner out."""
    machine = _machine(address)
    return {f"{email} at {machine}": 5, email: 25, machine: 50}


def of_known(credential_id: uuid.UUID) -> Allowances:
    """For a browser that has signed in to the account before, whatever strangers have tried since."""
    return {str(credential_id): 5}


def count(site: Site, allowances: Allowances) -> list[uuid.UUID]:
    """Before the password is checked, or many at once would all pass. `forgive` takes a right one back."""
    with site.reading() as db:
        _check(db, allowances)  # So that a flood does not hold up the writers.
    with site.writing() as db:
        _check(db, allowances)
        db.execute(delete(Attempt).where(Attempt.created_at < now() - WINDOW))
        # Hashed, since people type their password into the wrong field.
        db.add_all(attempts := [Attempt(allowance=digest(name)) for name in allowances])
    return [attempt.id for attempt in attempts]


def forgive(db: Session, counted: list[uuid.UUID]) -> None:
    db.execute(delete(Attempt).where(Attempt.id.in_(counted)))


def _check(db: Session, allowances: Allowances) -> None:
    start = now() - WINDOW
    recent = select(Attempt.created_at).where(Attempt.created_at > start).order_by(Attempt.created_at.desc())
    lasts = (
        db.scalar(recent.where(Attempt.allowance == digest(name)).offset(most - 1).limit(1))
        for name, most in allowances.items()
    )
    if last := max(filter(None, lasts), default=None):
        raise TooManyAttemptsError(last - start)


def _machine(address: str) -> str:
    """One machine has a whole IPv6 network to choose from."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
