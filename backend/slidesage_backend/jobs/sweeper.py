"""The loop that makes up for whatever a crash, a restart, the broker or a full disk dropped."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session

from slidesage_backend.analyses.orchestration import advance_all
from slidesage_backend.bin.emptying import tidy_up
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.broker import Broker
from slidesage_backend.jobs.clock import clock
from slidesage_backend.jobs.tables import Job
from slidesage_backend.operations import room
from slidesage_backend.site import Site

_MOST_TRIES_FOR_ROOM = 5
"""A file may need more than the disk will ever have."""

_log = logging.getLogger(__name__)


def sweep(site: Site, expired_before: datetime | None = None) -> None:
    """It takes the write lock only where there is something to do."""
    _for_each(site, jobs.expired(expired_before or _time(site)), jobs.reclaim)
    if room.free_bytes(site) > room.SPARE_BYTES:
        checks = and_(Job.state == "failed", Job.queue == "checks", Job.cause == "disk")
        _for_each(site, checks & (Job.attempt < _MOST_TRIES_FOR_ROOM), jobs.retry)
    advance_all(site)


@contextmanager
def sweeping(site: Site, broker: Broker) -> Iterator[None]:
    """Each chore has a thread, so that one that fails or waits holds up no other."""
    stop, looked_at = threading.Event(), None

    def sweep_as_of_last_look() -> None:
        """While the database is away, living workers cannot renew their leases either."""
        nonlocal looked_at
        before, looked_at = looked_at, _time(site)
        if before:
            sweep(site, before)

    def repeat(chore: Callable[[], None], every_s: float) -> None:
        pause_s = 0.0
        while not stop.wait(pause_s):
            try:
                chore()
                pause_s = every_s
            except Exception:
                _log.warning("A chore failed, and will be tried again.", exc_info=True)
                pause_s = max(every_s, 2)

    def wake_now() -> None:
        with suppress(Exception):  # The loop will try again, and say what is wrong.
            broker.wake(["concepts"])

    site.send_new_jobs = wake_now
    chores: dict[Callable[[], None], float] = {
        broker.wake: 0.2,
        sweep_as_of_last_look: 1,
        lambda: room.balance_reserve(site): 1,
        broker.forget_delivered: 60,
        lambda: tidy_up(site): 3600,
    }
    threads = [threading.Thread(target=repeat, args=chore, name="sweeper", daemon=True) for chore in chores.items()]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(2)


def _time(site: Site) -> datetime:
    with site.reading() as db:
        return clock(db)


def _for_each(site: Site, which: ColumnElement[bool], change: Callable[[Session, Job], None]) -> None:
    with site.reading() as db:
        if db.scalar(select(Job.id).where(which).limit(1)) is None:
            return
    with site.writing() as db:
        for job in db.scalars(select(Job).where(which)).all():
            change(db, job)
