import uuid

from pydantic import TypeAdapter
from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from slidesage.features.importing.layout import Imported
from slidesage_backend.cohorts.tables import OfCohort
from slidesage_backend.database import Json
from slidesage_backend.jobs.tables import Checked

_IMPORTED = TypeAdapter(Imported)


class FeatureSet(OfCohort):
    """Files from one encoder, a file for each slide."""

    __tablename__ = "feature_set"

    name: Mapped[str]
    encoder: Mapped[str | None]
    """As the user confirmed it. Null leaves it to the files."""
    layout: Mapped[Json]


class FeatureFile(OfCohort, Checked):
    """It belongs to the cohort's slide of the same name, whenever that is added. An upload keeps its id."""

    __tablename__ = "feature_file"

    feature_set_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("feature_set.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    file: Mapped[Json]

    @property
    def imported(self) -> Imported | None:
        return _IMPORTED.validate_python(self.check_result.summary) if self.check_result else None
