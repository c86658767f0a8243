"""Rows that are stored in the same transaction as a request's change, so that a crash keeps both or neither."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sqlalchemy import event, inspect
from sqlalchemy.orm import Session

from slidesage_backend.database import Base
from slidesage_backend.site import Site

_RIDERS: ContextVar[tuple[Base, ...]] = ContextVar("riders", default=())


@contextmanager
def riding(row: Base) -> Iterator[None]:
    """The first `site.writing()` that commits within the block also stores `row`."""
    before = _RIDERS.set((*_RIDERS.get(), row))
    try:
        yield
    finally:
        _RIDERS.reset(before)


def aboard() -> tuple[Base, ...]:
    return _RIDERS.get()


def is_stored(row: Base) -> bool:
    return inspect(row).has_identity


def store_if_left_behind(site: Site, row: Base) -> None:
    if not is_stored(row):
        with site.writing() as db:
            db.add(row)


@event.listens_for(Session, "before_commit")
def _board(db: Session) -> None:
    """The SQLite broker has sessions too."""
    if db.bind and db.bind.get_execution_options().get("writes"):
        db.add_all(row for row in _RIDERS.get() if not is_stored(row))
