from datetime import datetime

from sqlalchemy.orm import Mapped

from slidesage_backend.database import Entity, Json


class Worker(Entity):
    """A process that takes jobs. It writes this row itself, every few seconds."""

    __tablename__ = "worker"

    host: Mapped[str]
    pid: Mapped[int]
    queues: Mapped[list[str]]
    machine: Mapped[Json | None]
    """What it measured of its device, if it does heavy work."""
    seen_at: Mapped[datetime]
