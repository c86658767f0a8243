"""Advancing analyses and runs only when there is something to decide, since planning holds the write lock."""

import logging
from collections.abc import Callable, Iterable
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.errors import unexpected
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.operations.faults import is_database_away, is_disk_full
from slidesage_backend.runs.tables import Run
from slidesage_backend.site import Site

Row = TypeVar("Row", Analysis, Run)

_log = logging.getLogger(__name__)


def advance_each(site: Site, table: type[Row], advance: Callable[[Session, Row], None]) -> None:
    """Those whose awaited job is over, each in a transaction of its own. A fault in one ends that one alone."""
    under_way = select(Job.state.in_(UNDER_WAY)).where(Job.key == table.waits_for).scalar_subquery()
    due = select(table.id).where(table.state == "running", under_way.is_not(True))
    with site.reading() as db:
        ids = db.scalars(due.order_by(table.started_at)).all()
    for row_id in ids:
        with site.writing() as db:
            if db.scalar(due.where(table.id == row_id)) is None:
                continue
            row = db.get_one(table, row_id)
            try:
                with db.begin_nested():
                    advance(db, row)
            except Exception as error:
                if is_database_away(error) or is_disk_full(error):
                    raise
                _log.exception("An analysis or a run could not be advanced.")
                row.state, row.error = "failed", unexpected(error)


def last_under_way(jobs: Iterable[Job]) -> str | None:
    """The key of the one to wait for."""
    last = max((job for job in jobs if job.state in UNDER_WAY), key=lambda job: job.turn, default=None)
    return last.key if last else None
