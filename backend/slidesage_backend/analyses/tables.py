import uuid
from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.cohorts.tables import OfCohort
from slidesage_backend.database import Json

AnalysisState = Literal["new", "running", "done", "failed", "cancelled"]


class Analysis(OfCohort):
    __tablename__ = "analysis"

    name: Mapped[str]
    author_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("user.id"))
    """Who chose its settings, and whose dictionaries its terms may be from. Without one, the cohort's maker."""
    outcome_set_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("outcome_set.id", ondelete="CASCADE"))
    stored_settings: Mapped[Json] = mapped_column("settings")
    state: Mapped[AnalysisState] = mapped_column(Text, default="new", index=True)
    error: Mapped[str | None]
    started_at: Mapped[datetime | None]
    encoder_keys: Mapped[list[str]] = mapped_column(default=list)
    """Of the jobs that ready the encoders for the latest start."""
    waits_for: Mapped[str | None]
    """The key of a job before whose end there is nothing to decide. Planning a large cohort after every job is dear."""
    recipe: Mapped[Json | None] = mapped_column(deferred=True)
    """The inputs of the latest start, once its slides are checked and its encoder is ready."""
    result: Mapped[Json | None] = mapped_column(deferred=True)
    """Of the latest start that finished. It stays readable while another runs."""
    finished_at: Mapped[datetime | None]
    questions: Mapped[Json] = mapped_column(default=dict)
    """Which other columns of the table to set the results against. They change no result, so they are no setting."""

    @property
    def settings(self) -> AnalysisSettings:
        return AnalysisSettings.model_validate(self.stored_settings)

    @settings.setter
    def settings(self, settings: AnalysisSettings) -> None:
        self.stored_settings = settings.model_dump(mode="json")
