from datetime import datetime

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.analyses.tables import AnalysisState
from slidesage_backend.cohorts.tables import OfCohort
from slidesage_backend.database import Json


class Run(OfCohort):
    __abstract__ = True

    stored_settings: Mapped[Json] = mapped_column("settings")
    state: Mapped[AnalysisState] = mapped_column(Text, default="new", index=True)
    error: Mapped[str | None]
    started_at: Mapped[datetime | None]
    waits_for: Mapped[str | None]
    """The key of a job before whose end there is nothing to decide."""
    recipe: Mapped[Json | None] = mapped_column(deferred=True)
    """The inputs of the latest start."""
    result: Mapped[Json | None] = mapped_column(deferred=True)
    """Of the latest start that finished. It stays readable while another runs."""
    wanted_keys: Mapped[list[str]] = mapped_column(default=list, deferred=True)
    """Of all that was made or read since it last finished, which a later start may take up."""
    result_keys: Mapped[list[str]] = mapped_column(default=list, deferred=True)
