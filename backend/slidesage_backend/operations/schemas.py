import uuid
from datetime import datetime

from slidesage_backend.jobs.tables import Cause
from slidesage_backend.schema import Output


class WorkOut(Output):
    kind: str
    progress: float


class WorkerOut(Output):
    id: uuid.UUID
    host: str
    pid: int
    queues: list[str]
    device: str | None
    present: bool
    """False once it has been silent for the length of a lease."""
    seen_at: datetime
    job: WorkOut | None


class QueueOut(Output):
    name: str
    waiting: int
    running: int
    cohorts: int
    """That have jobs waiting, and take turns."""
    waiting_s: float
    """Since the oldest waiting job was first asked for."""
    workers: int


class FailureOut(Output):
    """Without the message, which can name a slide."""

    key: str
    """The job's, as in the logs."""
    kind: str
    cause: Cause | None
    failed_at: datetime
    attempts: int
    person: str | None
    """Who made the cohort that asked for it."""


class OperationsOut(Output):
    broker_answers: bool
    workers: list[WorkerOut]
    queues: list[QueueOut]
    failures: list[FailureOut]
    """The latest that have not been tried again."""
    failure_count: int


class DiskOut(Output):
    total_bytes: int
    free_bytes: int
    takes_uploads: bool
    used_bytes: dict[str, int]
    """By what it is used for, as of a minute ago at most. Slides that are read in place are not counted."""
