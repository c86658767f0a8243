"""Advancing analyses and runs only when there is something to decide, since planning a large cohort is dear."""

import logging
import uuid
from collections.abc import Callable, Iterable
from typing import TypeVar

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.errors import unexpected
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.operations.faults import is_database_away, is_disk_full
from slidesage_backend.runs.tables import Run
from slidesage_backend.site import Site

Row = TypeVar("Row", Analysis, Run)
Move = Callable[[Session, Row], bool | None]
"""It is made under the write lock, in a transaction of its own. True where there is more to do at once."""

_log = logging.getLogger(__name__)


def fail_unexpectedly(db: Session, row: Analysis | Run, error: Exception) -> None:
    _log.error("An analysis or a run could not be advanced.", exc_info=error)
    row.state, row.error = "failed", unexpected(error)


def advance_each(
    site: Site,
    table: type[Row],
    next_moves: Callable[[Site, uuid.UUID], list[Move[Row]]],
    fail: Callable[[Session, Row, Exception], None] = fail_unexpectedly,
) -> None:
    """Those whose awaited job is over. A fault in one ends that one alone.

    `next_moves` runs without the lock. Its moves, or its error, are dropped if the row has moved on meanwhile.
    """
    with site.reading() as db:
        ids = db.scalars(_due(table).order_by(table.started_at)).all()

    def make(move: Move[Row], row_id: uuid.UUID, before: object) -> bool | None:
        with site.writing() as db:
            if _standing(db, table, row_id) != before:
                return True  # Another process has moved it on, perhaps not to the end.
            row = db.get_one(table, row_id)
            try:
                with db.begin_nested():
                    return move(db, row)
            except Exception as error:
                if is_database_away(error) or is_disk_full(error):
                    raise
                fail(db, row, error)
                return False

    def advance(row_id: uuid.UUID) -> bool:
        with site.reading() as db:
            if (before := _standing(db, table, row_id)) is None:
                return False
        try:
            moves = next_moves(site, row_id)
        except Exception as error:
            moves = [_raising(error)]
        return all(make(move, row_id, before) for move in moves)

    for row_id in ids:
        while advance(row_id):
            pass


def last_under_way(jobs: Iterable[Job]) -> str | None:
    """The key of the one to wait for."""
    last = max((job for job in jobs if job.state in UNDER_WAY), key=lambda job: job.turn, default=None)
    return last.key if last else None


def _due(table: type[Row]) -> Select[uuid.UUID]:
    under_way = select(Job.state.in_(UNDER_WAY)).where(Job.key == table.waits_for).scalar_subquery()
    return select(table.id).where(table.state == "running", under_way.is_not(True))


def _standing(db: Session, table: type[Row], row_id: uuid.UUID) -> object:
    """Which start it is at, and whether that has its recipe. None unless it is due."""
    this = _due(table).where(table.id == row_id)
    return db.execute(this.add_columns(table.started_at, table.recipe.is_(None))).first()


def _raising(error: Exception) -> Callable[[Session, object], None]:
    def move(db: Session, row: object) -> None:
        raise error

    return move
