import uuid

from pydantic import ConfigDict, Field
from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.database import Entity, Json
from slidesage_backend.schema import Input

_MOST_MARKS = 200


class Spot(Input):
    """A point in level-0 pixels. It stands for whichever patch holds it, so it outlives a change of encoder."""

    model_config = ConfigDict(frozen=True)

    slide_id: uuid.UUID
    x_px: int = Field(gt=-(2**31), lt=2**31)
    y_px: int = Field(gt=-(2**31), lt=2**31)


class Marks(Input):
    model_config = ConfigDict(frozen=True)

    examples: tuple[Spot, ...] = Field(min_length=1, max_length=_MOST_MARKS)
    counter_examples: tuple[Spot, ...] = Field(default=(), max_length=_MOST_MARKS)


class Try(Entity):
    """One that is deleted or refined stays, since it still counts as a test."""

    __tablename__ = "concept_try"

    analysis_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("analysis.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    stored_marks: Mapped[Json | None] = mapped_column("marks")
    discarded: Mapped[bool] = mapped_column(default=False)

    @property
    def marks(self) -> Marks | None:
        """None where the name itself is the term."""
        return Marks.model_validate(self.stored_marks) if self.stored_marks else None
