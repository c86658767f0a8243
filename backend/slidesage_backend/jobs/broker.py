"""Celery, which wakes a worker when jobs are waiting. It may lose a message or repeat one.

A message names no job. The worker takes whichever has its turn at that moment, which a queue of ids could not know.
"""

from collections.abc import Sequence
from typing import Any

from celery import Celery
from kombu.exceptions import OperationalError
from kombu.transport import TRANSPORT_ALIASES
from redis import RedisError

from slidesage.errors import SlideSageError
from slidesage_backend.database import Database
from slidesage_backend.jobs.tables import QUEUES
from slidesage_backend.jobs.turns import next_queued
from slidesage_backend.site import Site

TASK = "slidesage.take_jobs"

_REDIS_OPTIONS = {"socket_timeout": 10, "socket_connect_timeout": 5, "socket_keepalive": True}

TRANSPORT_ALIASES["sqla"] = "slidesage_backend.jobs.sqlite_transport:Transport"


class Broker:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._file = None if site.settings.broker_url else site.root / "broker.sqlite"
        self.celery = Celery("slidesage", broker=site.settings.broker_url or f"sqla+sqlite:///{self._file}")
        self.celery.conf.update(
            broker_transport_options={} if self._file else _REDIS_OPTIONS,
            task_ignore_result=True,
            task_acks_late=True,
            task_publish_retry=False,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            worker_hijack_root_logger=False,
            worker_redirect_stdouts=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
        )

    def check(self) -> None:
        """Raise unless the broker answers. This also declares the queues, which workers would race to do."""
        try:
            self.waiting()
        except (OperationalError, RedisError) as error:
            raise SlideSageError(f"The broker cannot be reached ({error}). Check SLIDESAGE_BROKER_URL.") from error

    def answers(self) -> bool:
        """A file of SQLite's cannot be away."""
        try:
            return bool(self._file or self.waiting())
        except (OperationalError, RedisError):
            return False

    def waiting(self, queues: Sequence[str] = QUEUES) -> dict[str, int]:
        """The number of messages in each queue."""
        with self.celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            channel: Any = connection.default_channel
            return {queue: channel.queue_declare(queue).message_count for queue in queues}

    def wake(self, queues: Sequence[str] = QUEUES) -> None:
        """Keep a message in each queue that has jobs waiting. One that was lost is thereby replaced."""
        with self._site.reading() as db:
            wanted = [queue for queue in queues if next_queued(db, [queue])]
        for queue, messages in (self.waiting(wanted) if wanted else {}).items():
            if not messages:
                self.celery.send_task(TASK, queue=queue)

    def forget_delivered(self) -> None:
        """The SQLite broker keeps every message, and polling slows down as they pile up."""
        if self._file:
            engine = Database(f"sqlite:///{self._file}").engine.execution_options(writes=True)
            with engine.begin() as connection:
                connection.exec_driver_sql("DELETE FROM kombu_message WHERE NOT visible")
            engine.dispose()
