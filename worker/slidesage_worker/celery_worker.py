"""A worker process."""

import logging
import os
import signal
import socket
import threading
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from types import FrameType
from typing import Any

from celery.signals import worker_ready
from sqlalchemy.exc import SQLAlchemyError

from slidesage_backend.jobs.broker import TASK, Broker
from slidesage_backend.jobs.turns import next_queued
from slidesage_backend.operations.tables import Worker
from slidesage_backend.operations.workers import report, sign_off
from slidesage_backend.site import Site
from slidesage_worker.loaded import measure_machine
from slidesage_worker.priority import give_way
from slidesage_worker.runner import run_job

_log = logging.getLogger(__name__)


def work(site: Site, queues: Sequence[str]) -> None:
    """Take jobs one at a time until stopped. The solo pool keeps the encoder loaded, and never forks under CUDA."""
    if list(queues) == ["heavy"]:
        give_way()
    machine = asdict(measure_machine(site)) if "heavy" in queues else None
    me = Worker(id=uuid.uuid4(), host=socket.gethostname(), pid=os.getpid(), queues=list(queues), machine=machine)
    broker, leaving = Broker(site), threading.Event()
    threading.Thread(target=_keep_reporting, args=[site, me, leaving], name="presence", daemon=True).start()

    def leave() -> None:
        leaving.set()
        with suppress(SQLAlchemyError):
            sign_off(site, me)
        os._exit(0)

    @broker.celery.task(name=TASK)
    def take_jobs() -> None:
        try:
            _take_jobs(site, me)
        except KeyboardInterrupt:
            leave()  # The job is done or back in the queue, and Celery would take the interruption for a failure.

    @worker_ready.connect(weak=False)
    def stop_at_once_when_told(**_: object) -> None:
        """Celery would wait for the running job, which can take hours."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, _interrupt)

    options: dict[str, Any] = {
        "queues": list(queues),
        "pool": "solo",
        "concurrency": 1,
        "loglevel": logging.WARNING,
        "quiet": True,
    }
    broker.celery.Worker(without_mingle=True, without_gossip=True, without_heartbeat=True, **options).start()
    leave()


def _take_jobs(site: Site, me: Worker) -> None:
    """Until none is waiting. After an error, the next message tries again."""
    try:
        while job_id := _next(site, me.queues):
            run_job(site, job_id, me.id)
    except Exception:
        _log.warning("Jobs cannot be taken at the moment.", exc_info=True)
        time.sleep(1)


def _next(site: Site, queues: Sequence[str]) -> uuid.UUID | None:
    with site.reading() as db:
        return next_queued(db, queues)


def _keep_reporting(site: Site, me: Worker, leaving: threading.Event) -> None:
    while not leaving.is_set():
        with suppress(SQLAlchemyError, OSError):  # Its silence is the report.
            report(site, me)
        leaving.wait(site.settings.lease_s / 4)


def _interrupt(number: int, frame: FrameType | None) -> None:
    for other in (signal.SIGTERM, signal.SIGINT):
        signal.signal(other, signal.SIG_IGN)
    raise KeyboardInterrupt
