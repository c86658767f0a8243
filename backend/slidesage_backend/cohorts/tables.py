import uuid
from typing import Literal

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from slidesage.concepts.dictionary import USUAL_STAIN
from slidesage_backend.database import Binnable, Entity, Json

Segmenter = Literal["colour", "hest"]


class Cohort(Entity, Binnable):
    __tablename__ = "cohort"

    owner_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("user.id"), index=True)
    """Who made it. Who may see it is up to its memberships."""
    features_of: Mapped[uuid.UUID | None]
    """Cohorts share a slide's features only where this is the same, so nobody learns which slides others have."""
    name: Mapped[str]
    stain: Mapped[str] = mapped_column(default=USUAL_STAIN)
    """It takes the place of H&E in the templates."""
    segmenter: Mapped[Segmenter] = mapped_column(Text, default="colour")
    """How the tissue is found on the slides that are added."""
    tissue: Mapped[Json | None]
    """The `TissueSettings` of the slides that have none of their own."""
    simulation_key: Mapped[str | None]
    """Of the job that draws the cohort, where it is the example."""


class OfCohort(Entity, Binnable):
    """A row that belongs to one cohort, is seen by whoever sees that, and goes with it."""

    __abstract__ = True

    cohort_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("cohort.id", ondelete="CASCADE"), index=True)
