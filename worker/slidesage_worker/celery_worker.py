"""A worker process."""

import logging
import os
import signal
import uuid
from collections.abc import Sequence
from types import FrameType
from typing import Any

from celery.signals import worker_ready

from slidesage_backend.jobs.broker import TASK, Broker
from slidesage_backend.site import Site
from slidesage_worker.loaded import measure_machine
from slidesage_worker.runner import run_job

_YIELDING = 10
"""Hours of embedding give way to someone who is waiting for a typed concept, or panning a slide."""


def work(site: Site, queues: Sequence[str]) -> None:
    """Take jobs one at a time until stopped. The solo pool keeps the encoder loaded, and never forks under CUDA."""
    if list(queues) == ["heavy"] and hasattr(os, "nice"):
        os.nice(_YIELDING)  # Before torch starts its threads, which inherit it.
    if "heavy" in queues:
        measure_machine(site)
    broker = Broker(site)

    @broker.celery.task(name=TASK)
    def run(job_id: str) -> None:
        try:
            run_job(site, uuid.UUID(job_id))
            broker.send_new()
        except KeyboardInterrupt:
            os._exit(0)  # The job is done or back in the queue, and Celery would take the interruption for a failure.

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


def _interrupt(number: int, frame: FrameType | None) -> None:
    for other in (signal.SIGTERM, signal.SIGINT):
        signal.signal(other, signal.SIG_IGN)
    raise KeyboardInterrupt
