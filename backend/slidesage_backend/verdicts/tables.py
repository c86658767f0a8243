import uuid

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.cohorts.tables import OfCohort


class Verdict(OfCohort):
    """It is about tissue, not about a model, so it holds in every analysis whose gallery has this patch."""

    __tablename__ = "verdict"
    __table_args__ = (
        UniqueConstraint("slide_id", "x_px", "y_px", "side_px", "concept", "cohort_id", name="uq_verdict"),
    )

    slide_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("slide.id", ondelete="CASCADE"))
    x_px: Mapped[int]
    y_px: Mapped[int]
    side_px: Mapped[int]
    concept: Mapped[str]
    right: Mapped[bool]
