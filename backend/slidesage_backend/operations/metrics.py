"""Prometheus metrics, and the log of requests. Both know a request by its route's template, never by its address."""

import logging
import shutil
import time
from collections.abc import Iterator
from http import HTTPMethod
from typing import get_args

from prometheus_client import CollectorRegistry, Histogram, Metric, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from slidesage_backend.jobs.broker import Broker
from slidesage_backend.jobs.tables import Cause
from slidesage_backend.operations import service
from slidesage_backend.site import Site

_BUCKETS_S = (0.01, 0.025, 0.1, 0.25, 1, 5, 30)

_log = logging.getLogger(__name__)


class Metrics(Collector):
    def __init__(self, site: Site, broker: Broker) -> None:
        self._site, self._broker, self.registry = site, broker, CollectorRegistry()
        self.requests = Histogram(
            "slidesage_request_seconds",
            "Until the whole answer is sent.",
            ["method", "route", "status"],
            buckets=_BUCKETS_S,
            registry=self.registry,
        )
        ProcessCollector(registry=self.registry)
        self.registry.register(self)

    def collect(self) -> Iterator[Metric]:
        """From the database, so that one scrape covers the workers of every machine."""
        with self._site.reading() as db:
            queues, failures = service.queues(db, self._site), service.failures_by_cause(db)
        disk = shutil.disk_usage(self._site.root)
        yield _gauges("jobs_waiting", "Jobs that wait.", "queue", {q.name: q.waiting for q in queues})
        yield _gauges("jobs_running", "Jobs that a worker holds.", "queue", {q.name: q.running for q in queues})
        yield _gauges("oldest_job_seconds", "Of those that wait.", "queue", {q.name: q.waiting_s for q in queues})
        yield _gauges("workers", "Workers that report.", "queue", {q.name: q.workers for q in queues})
        yield _gauges("jobs_failed", "And not tried again.", "cause", dict.fromkeys(get_args(Cause), 0.0) | failures)
        yield GaugeMetricFamily("slidesage_disk_free_bytes", "On the data folder's disk.", disk.free)
        yield GaugeMetricFamily("slidesage_disk_size_bytes", "Of the data folder's disk.", disk.total)
        yield GaugeMetricFamily("slidesage_broker_up", "Whether the broker answers.", self._broker.answers())


class TimeRequests:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._requests = app, metrics.requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        status, started = 500, time.perf_counter()

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, send_noting_status)
        finally:
            self._note(scope, status, time.perf_counter() - started)

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        about = {"method": method, "route": getattr(scope.get("route"), "path", "other"), "status": status}
        self._requests.labels(**about).observe(seconds)
        if method not in ("GET", "HEAD") or status >= 400:  # Tiles come by the thousand.
            _log.info("A request was answered.", extra=about | {"seconds": round(seconds, 3)})


def _gauges(name: str, meaning: str, label: str, values: dict[str, float]) -> Metric:
    family = GaugeMetricFamily(f"slidesage_{name}", meaning, labels=[label])
    for labelled, value in values.items():
        family.add_metric([labelled], value)
    return family
