from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.cohorts.tables import OfCohort
from slidesage_backend.database import Json
from slidesage_backend.jobs.tables import Checked
from slidesage_backend.morphometry.settings import MeasurementSettings
from slidesage_backend.runs.tables import Run


class Measurement(Run):
    """A cohort has one, so that all its slides are measured in one way."""

    __tablename__ = "measurement"
    __table_args__ = (UniqueConstraint("cohort_id"),)

    @property
    def settings(self) -> MeasurementSettings:
        return MeasurementSettings.model_validate(self.stored_settings)


class HandcraftedTable(OfCohort, Checked):
    """Features that were measured elsewhere."""

    __tablename__ = "handcrafted_table"

    name: Mapped[str]
    statistic: Mapped[str]
    paths: Mapped[Json] = mapped_column(default=dict)
    """Where each file is stored, by the user's name for it."""
