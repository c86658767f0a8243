"""The loop that makes up for whatever a crash, a restart or the broker dropped."""

import itertools
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from kombu.exceptions import OperationalError

from slidesage_backend.analyses.orchestration import advance_all
from slidesage_backend.jobs.broker import Broker
from slidesage_backend.jobs.service import reclaim_expired
from slidesage_backend.site import Site

_TICK_S = 0.2
_TICKS_PER_SWEEP = 10

_log = logging.getLogger(__name__)


def sweep(site: Site) -> None:
    with site.writing() as db:
        reclaim_expired(db)
        advance_all(db)


@contextmanager
def sweeping(site: Site, broker: Broker) -> Iterator[None]:
    """Send new jobs at once, and sweep every two seconds, in a thread."""
    stop = threading.Event()

    def loop() -> None:
        for tick in itertools.count():
            try:
                if tick % _TICKS_PER_SWEEP == 0:
                    sweep(site)
                    broker.notice_lost()
                    broker.forget_delivered()
                broker.send_new()
            except Exception as error:
                _log.warning("The database or the broker did not answer (%r). Trying again.", error)
                stop.wait(2)
            if stop.wait(_TICK_S):
                return

    def send_now() -> None:
        with suppress(OperationalError):  # The loop will notice that the message was lost.
            broker.send_new(["concepts"])

    site.send_new_jobs = send_now
    thread = threading.Thread(target=loop, name="sweeper", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(5)
