import uuid

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.cohorts.tables import OfCohort
from slidesage_backend.database import Base, Json


class Patient(OfCohort):
    __tablename__ = "patient"
    __table_args__ = (UniqueConstraint("cohort_id", "name"),)

    name: Mapped[str]
    """The id in the user's table."""


class OutcomeTable(OfCohort):
    """A file as it was uploaded. Each endpoint in it can become an outcome set."""

    __tablename__ = "outcome_table"

    name: Mapped[str]
    sha256: Mapped[str]


class OutcomeSet(OfCohort):
    __tablename__ = "outcome_set"

    name: Mapped[str]
    table_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("outcome_table.id", ondelete="CASCADE"))
    mapping: Mapped[Json]


class Outcome(Base):
    __tablename__ = "outcome"

    outcome_set_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("outcome_set.id", ondelete="CASCADE"), primary_key=True
    )
    patient_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("patient.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    time: Mapped[float | None]
    event: Mapped[bool | None]
    label: Mapped[str | None]
    problem: Mapped[str | None]
    slides: Mapped[list[str]]
    fields: Mapped[Json]
