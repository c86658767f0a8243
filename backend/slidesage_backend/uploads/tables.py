import uuid

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.cohorts.tables import OfCohort


class Upload(OfCohort):
    """How much has arrived is the size of its file. It is recorded nowhere else, so no crash can make it wrong."""

    __tablename__ = "upload"

    file_name: Mapped[str]
    size_bytes: Mapped[int]
    feature_set_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("feature_set.id", ondelete="CASCADE"))
    """Null for a slide."""
