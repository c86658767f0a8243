from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.cohorts.tables import OfCohort
from slidesage_backend.database import Json
from slidesage_backend.jobs.tables import Checked


class OutlineFile(OfCohort, Checked):
    """It belongs to the cohort's slide that its name starts with, whenever that is added."""

    __tablename__ = "outline_file"

    name: Mapped[str]
    file: Mapped[Json]
    scale: Mapped[float] = mapped_column(default=1.0)
    """Multiplies coordinates that were drawn on a larger or smaller copy of the slide."""

    @property
    def layers(self) -> dict[str, int]:
        """How many outlines each has. Empty until the file is read."""
        return self.check_result.summary["layers"] if self.check_result else {}

    @property
    def is_being_read(self) -> bool:
        return not (self.check_result or self.check_error)


class LayerChoice(OfCohort):
    """The user's word on a layer. The others have the class that is suggested."""

    __tablename__ = "layer_choice"
    __table_args__ = (UniqueConstraint("cohort_id", "layer"),)

    layer: Mapped[str]
    structure: Mapped[str | None]
