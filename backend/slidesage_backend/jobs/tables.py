from datetime import datetime
from typing import Literal

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.database import Entity, Json

JobState = Literal["queued", "running", "done", "failed", "rejected", "cancelled"]
"""A job is rejected where its slide is at fault. The analysis then goes on without that slide."""


class Job(Entity):
    __tablename__ = "job"

    kind: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True)
    queue: Mapped[str]
    step: Mapped[Json] = mapped_column(deferred=True)
    state: Mapped[JobState] = mapped_column(Text, default="queued", index=True)
    sent_at: Mapped[datetime | None]
    attempt: Mapped[int] = mapped_column(default=0)
    """Only the holder of the latest attempt may report or publish."""
    crashes: Mapped[int] = mapped_column(default=0)
    """Attempts in a row that fell silent without getting further."""
    lease_until: Mapped[datetime | None]
    progress: Mapped[float] = mapped_column(default=0.0)
    seconds_left: Mapped[float | None]
    error: Mapped[str | None]
    failed_at: Mapped[datetime | None]
