from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.cohorts.tables import OfCohort


class Concept(OfCohort):
    """A concept given by example images. One given by text is a term in an analysis's settings."""

    __tablename__ = "concept"
    __table_args__ = (UniqueConstraint("cohort_id", "name"),)

    name: Mapped[str]
    images: Mapped[list[str]] = mapped_column(default=list)
    """Hashes, sorted."""
