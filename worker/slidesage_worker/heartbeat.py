"""A thread that renews a job's lease, reports its progress, and learns of its cancellation."""

import logging
import threading
import time
from types import TracebackType
from typing import Self

from sqlalchemy.exc import SQLAlchemyError

from slidesage_backend.jobs.service import Claim, renew
from slidesage_backend.site import Site

_BEAT_S = 0.5

_log = logging.getLogger(__name__)


class ClaimLostError(Exception):
    """The job was cancelled, or has gone to another worker."""


class Heartbeat:
    def __init__(self, site: Site, held: Claim) -> None:
        self._site, self._held = site, held
        self._over, self._lost = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._beat, name="heartbeat", daemon=True)
        self._done = 0.0
        self._first: tuple[float, float] | None = None

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._over.set()
        self._thread.join()

    def progress(self, done: float) -> None:
        if self._lost.is_set():
            raise ClaimLostError
        self._done = done
        self._first = self._first or (time.monotonic(), done)

    def _seconds_left(self) -> float | None:
        """At the pace of this attempt, which may have begun part of the way through."""
        if self._first is None or self._done <= self._first[1]:
            return None
        return (1 - self._done) * (time.monotonic() - self._first[0]) / (self._done - self._first[1])

    def _beat(self) -> None:
        while not self._over.wait(_BEAT_S):
            try:
                if not renew(self._site, self._held, self._done, self._seconds_left()):
                    return self._lost.set()
            except SQLAlchemyError:
                _log.warning("The lease could not be renewed. The job goes on.", extra={"job": self._held.key})
        return None
