from sqlalchemy import Index, text
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.cohorts.tables import OfCohort

_LIVE = text("bin_id IS NULL")


class Concept(OfCohort):
    """A concept given by example images. One given by text is a term in an analysis's settings."""

    __tablename__ = "concept"
    __table_args__ = (
        Index("ix_concept_name", "cohort_id", "name", unique=True, sqlite_where=_LIVE, postgresql_where=_LIVE),
    )

    name: Mapped[str]
    images: Mapped[list[str]] = mapped_column(default=list)
    """Hashes, sorted."""
