import os
import uuid
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, Text, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from slidesage.slides.scale import Stated
from slidesage.slides.survey import Status
from slidesage.slides.tissue import TissueSettings
from slidesage_backend.artifacts.steps import FileState
from slidesage_backend.cohorts.tables import Segmenter
from slidesage_backend.database import Base, Binnable, Entity, Json, now
from slidesage_backend.jobs.tables import Checked


@dataclass(frozen=True)
class SurveySummary:
    status: Status | Literal["checking"]
    problem: str | None = None
    width_px: int | None = None
    height_px: int | None = None
    mpp: float | None = None
    tissue_mm2: float | None = None
    sha256: str | None = None
    segmenter: str | None = None
    """What made the mask, with its version or its weights."""
    scanner: str | None = None
    origin_x_px: int = 0
    origin_y_px: int = 0
    ink_mm2: float | None = None
    stated_mpp: dict[Stated, float] = field(default_factory=dict)
    scale_doubt: str | None = None
    damaged_share: float = 0.0


def survey_of(summary: Json | None, error: str | None) -> SurveySummary:
    """From what a slide's check has published, or else from why its job failed."""
    return SurveySummary(**summary) if summary else SurveySummary("unreadable" if error else "checking", error or None)


class SlideFile(Base):
    __tablename__ = "slide_file"

    slide_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("slide.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    """The file at 0 is the one to open."""
    path: Mapped[str] = mapped_column(index=True)
    size_bytes: Mapped[int]
    modified_ns: Mapped[int]


class Slide(Entity, Checked, Binnable):
    """An uploaded slide keeps the id of its upload."""

    __tablename__ = "slide"

    name: Mapped[str]
    changed_at: Mapped[datetime] = mapped_column(default=now, onupdate=now)
    sha256: Mapped[str | None]
    """Of its files, once they have been read. Checking the same files again keeps it."""
    typed_mpp: Mapped[float | None]
    """Overrides what the file states."""
    typed_mpp_source: Mapped[str | None]
    if_unstated_mpp: Mapped[float | None]
    """Given for a whole folder on the command line, so it yields to what the file states."""
    segmenter: Mapped[Segmenter] = mapped_column(Text, default="colour")
    tissue: Mapped[Json | None]
    has_own_tissue: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Otherwise `tissue` follows the cohort's."""
    relink_key: Mapped[str | None]
    """Of the job that compares it with the file that it was pointed to."""
    features_of: Mapped[uuid.UUID | None]
    """In the place of its cohort's, where that was shared when the slide was added. It is then the cohort's id."""

    files: Mapped[list[SlideFile]] = relationship(
        order_by=SlideFile.position, cascade="all, delete-orphan", lazy="selectin"
    )

    @property
    def survey(self) -> SurveySummary:
        return survey_of(self.check_result.summary if self.check_result else None, self.check_error)

    @property
    def tissue_settings(self) -> TissueSettings:
        return TissueSettings(**self.tissue or {})

    @property
    def in_place(self) -> bool:
        return os.path.isabs(self.files[0].path)  # noqa: PTH117 (thousands of Paths take a while to make)

    @property
    def file_states(self) -> list[FileState]:
        return [FileState.model_validate(file) for file in self.files]


class FormerPlace(Entity):
    """Where a slide's first file once was. Finished work knows the slide by that."""

    __tablename__ = "former_place"

    slide_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("slide.id", ondelete="CASCADE"), index=True)
    path: Mapped[str] = mapped_column(index=True)
    size_bytes: Mapped[int]
    modified_ns: Mapped[int]
    sha256: Mapped[str]


class CohortSlide(Base, Binnable):
    __tablename__ = "cohort_slide"

    cohort_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("cohort.id", ondelete="CASCADE"), primary_key=True)
    slide_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("slide.id", ondelete="CASCADE"), primary_key=True, index=True
    )
