import uuid
from datetime import datetime
from typing import Literal, get_args

from sqlalchemy import Index, Text
from sqlalchemy.orm import Mapped, declared_attr, mapped_column, relationship

from slidesage_backend.artifacts.steps import Queue
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.database import Entity, Json

JobState = Literal["queued", "running", "done", "failed", "rejected", "cancelled"]
"""A job is rejected where its slide is at fault. The analysis or the run then goes on without that slide."""

Cause = Literal["input", "crash", "disk", "memory", "unexpected"]
"""Of a failure. An operator may see it, and not the message, which can name a slide."""

UNDER_WAY = ("queued", "running")
QUEUES: tuple[Queue, ...] = get_args(Queue)


class Job(Entity):
    __tablename__ = "job"
    __table_args__ = (Index(None, "state", "queue", "turn", "cohort_id"),)

    kind: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True)
    queue: Mapped[str]
    step: Mapped[Json] = mapped_column(deferred=True)
    state: Mapped[JobState] = mapped_column(Text, default="queued")
    cohort_id: Mapped[uuid.UUID | None]
    """Whose turns it takes. Other cohorts may need it too, so it outlives that one."""
    turn: Mapped[int] = mapped_column(default=0, server_default="0")
    worker_id: Mapped[uuid.UUID | None]
    """Of the latest attempt."""
    attempt: Mapped[int] = mapped_column(default=0)
    """Only the holder of the latest attempt may report or publish."""
    crashes: Mapped[int] = mapped_column(default=0)
    """Attempts in a row that fell silent without getting further."""
    lease_until: Mapped[datetime | None]
    progress: Mapped[float] = mapped_column(default=0.0)
    seconds_left: Mapped[float | None]
    error: Mapped[str | None]
    cause: Mapped[Cause | None] = mapped_column(Text)
    failed_at: Mapped[datetime | None] = mapped_column(index=True)


class Checked:
    """A row about a file, which a job must look at before it can be used."""

    check_key: Mapped[str] = mapped_column(default="")

    @declared_attr
    @classmethod
    def check_job(cls) -> Mapped[Job | None]:
        return relationship(
            Job, primaryjoin=f"foreign({cls.__name__}.check_key) == Job.key", viewonly=True, lazy="joined"
        )

    @declared_attr
    @classmethod
    def check_result(cls) -> Mapped[Artifact | None]:
        on = f"foreign({cls.__name__}.check_key) == Artifact.key"
        return relationship(Artifact, primaryjoin=on, viewonly=True, lazy="joined")

    @property
    def check_error(self) -> str | None:
        return self.check_job.error if self.check_job else None
