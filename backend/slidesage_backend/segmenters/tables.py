import uuid

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from slidesage.segmentation.cards import Card
from slidesage_backend.database import Binnable, Entity
from slidesage_backend.jobs.tables import Checked


class SavedSegmenter(Entity, Checked, Binnable):
    """It belongs to no cohort. Its check is its training or its import, and its file is that job's artifact."""

    __tablename__ = "segmenter"

    owner_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("user.id"), index=True)
    name: Mapped[str]
    outline_keys: Mapped[list[str]] = mapped_column(default=list)
    """What it learns from, which is kept until it has."""
    trained_in: Mapped[uuid.UUID | None]
    """The cohort, by which purging one of its patients reaches it."""

    @property
    def card(self) -> Card | None:
        return Card.model_validate(self.check_result.summary) if self.check_result else None
