import uuid

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.database import Base, Binnable, Entity


class StudyMember(Base, Binnable):
    __tablename__ = "study_member"

    study_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("study.id", ondelete="CASCADE"), primary_key=True)
    analysis_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("analysis.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    position: Mapped[int]

    analysis: Mapped[Analysis] = relationship(lazy="joined")


class Study(Entity, Binnable):
    """Its analyses are ordinary ones, which belong to their cohorts and outlive it."""

    __tablename__ = "study"

    owner_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("user.id"), index=True)
    name: Mapped[str]

    members: Mapped[list[StudyMember]] = relationship(order_by=StudyMember.position, cascade="all, delete-orphan")

    @property
    def analyses(self) -> list[Analysis]:
        return [member.analysis for member in self.members]
