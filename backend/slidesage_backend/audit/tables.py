import uuid
from typing import Literal

from sqlalchemy import Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.database import Entity

Action = Literal["viewed", "changed", "exported", "deleted", "signed_in", "refused"]


class AuditEntry(Entity):
    """It outlives what it speaks of, so it has no foreign keys, and holds nothing that could name a patient."""

    __tablename__ = "audit_entry"
    __table_args__ = (Index(None, "created_at"), Index(None, "cohort_id", "created_at"))

    user_id: Mapped[uuid.UUID | None]
    action: Mapped[Action] = mapped_column(Text)
    what: Mapped[str]
    name: Mapped[str | None]
    cohort_id: Mapped[uuid.UUID | None]
    slide_ids: Mapped[list[str]] = mapped_column(default=list)
    request: Mapped[str | None]
    """The method and the path, without the query."""
    address: Mapped[str | None]
