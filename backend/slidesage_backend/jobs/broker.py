"""Celery, which wakes a worker with a job's id. It may lose a message or repeat one."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, get_args

from celery import Celery
from kombu.exceptions import OperationalError
from kombu.transport import TRANSPORT_ALIASES
from sqlalchemy import select, update

from slidesage.errors import SlideSageError
from slidesage_backend.artifacts.steps import Queue
from slidesage_backend.database import Database, now
from slidesage_backend.jobs.tables import Job
from slidesage_backend.site import Site

TASK = "slidesage.run_job"
QUEUES: tuple[Queue, ...] = get_args(Queue)

_LOST_AFTER = timedelta(seconds=5)
_SENT_AT_ONCE = 10
"""Of each queue. A longer burst would lock the SQLite broker against a typed concept."""

TRANSPORT_ALIASES["sqla"] = "slidesage_backend.jobs.sqlite_transport:Transport"


class Broker:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._file = None if site.settings.broker_url else site.root / "broker.sqlite"
        self.celery = Celery("slidesage", broker=site.settings.broker_url or f"sqla+sqlite:///{self._file}")
        self.celery.conf.update(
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
        except OperationalError as error:
            raise SlideSageError(f"The broker cannot be reached ({error}). Check SLIDESAGE_BROKER_URL.") from error

    def waiting(self) -> dict[str, int]:
        """The number of messages in each queue."""
        with self.celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            channel: Any = connection.default_channel
            return {queue: channel.queue_declare(queue).message_count for queue in QUEUES}

    def send_new(self, queues: Sequence[Queue] = QUEUES) -> None:
        with self._site.reading() as db:
            unsent = select(Job.id, Job.queue).where(Job.state == "queued", Job.sent_at.is_(None))
            oldest = unsent.order_by(Job.created_at).limit(_SENT_AT_ONCE)
            jobs = [job for queue in queues for job in db.execute(oldest.where(Job.queue == queue))]
        if not jobs:
            return
        with self._site.writing() as db:
            ours = update(Job).where(Job.id.in_([job.id for job in jobs]), Job.sent_at.is_(None)).values(sent_at=now())
            marked = set(db.scalars(ours.returning(Job.id)))
        for job in jobs:
            if job.id in marked:
                self.celery.send_task(TASK, [str(job.id)], queue=job.queue)

    def notice_lost(self) -> None:
        """A job that still waits although its queue is empty has lost its message, and will be sent again."""
        sent_before = now() - _LOST_AFTER
        empty = [queue for queue, messages in self.waiting().items() if not messages]
        with self._site.writing() as db:
            lost = update(Job).where(Job.state == "queued", Job.queue.in_(empty), Job.sent_at < sent_before)
            db.execute(lost.values(sent_at=None))

    def forget_delivered(self) -> None:
        """The SQLite broker keeps every message, and polling slows down as they pile up."""
        if self._file:
            engine = Database(f"sqlite:///{self._file}").engine.execution_options(writes=True)
            with engine.begin() as connection:
                connection.exec_driver_sql("DELETE FROM kombu_message WHERE NOT visible")
            engine.dispose()
