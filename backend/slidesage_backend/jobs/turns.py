"""Whose job is next. Cohorts take turns in each queue, so a thousand slides hold up another cohort by one job."""

import uuid
from collections.abc import Iterable, Iterator
from itertools import count

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from slidesage_backend.jobs.tables import QUEUES, Job


def line_up(db: Session, job: Job) -> None:
    """Queue it behind its cohort's other jobs or, if none is waiting, in the round that is being served."""
    lines: dict[tuple[str, uuid.UUID | None], Iterator[int]] = db.info.setdefault("turns", {})
    if (line := (job.queue, job.cohort_id)) not in lines:
        with db.no_autoflush:
            turns = select(Job.turn).where(*_waiting_in(job.queue)).limit(1)
            last = db.scalar(turns.where(Job.cohort_id == job.cohort_id).order_by(Job.turn.desc()))
            lines[line] = count((db.scalar(turns.order_by(Job.turn)) or 0) if last is None else last + 1)
    job.state, job.turn = "queued", next(lines[line])


def next_queued(db: Session, queues: Iterable[str] = QUEUES) -> uuid.UUID | None:
    """Of the first in each queue, the oldest."""
    first = select(Job.created_at, Job.id).order_by(Job.turn, Job.created_at).limit(1)
    heads = [(at, job_id) for queue in queues for at, job_id in db.execute(first.where(*_waiting_in(queue)))]
    return min(heads)[1] if heads else None


def _waiting_in(queue: str) -> tuple[ColumnElement[bool], ...]:
    return Job.state == "queued", Job.queue == queue
