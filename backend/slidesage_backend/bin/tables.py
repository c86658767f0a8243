import uuid

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.database import Entity


class BinEntry(Entity):
    """One act of deleting. The rows that it took have its id as their `bin_id`."""

    __tablename__ = "bin_entry"

    kind: Mapped[str]
    """The table of what was chosen. Other rows went along with those."""
    user_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("user.id"))
    cohort_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("cohort.id", ondelete="CASCADE"))
    """Null for what is its user's own, such as a model."""
