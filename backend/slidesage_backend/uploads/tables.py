from sqlalchemy.orm import Mapped

from slidesage_backend.cohorts.tables import OfCohort


class Upload(OfCohort):
    """How much has arrived is the size of its file, and is recorded nowhere else. So a crash cannot make the two differ."""

    __tablename__ = "upload"

    file_name: Mapped[str]
    size_bytes: Mapped[int]
