import uuid
from datetime import datetime

from sqlalchemy.orm import Session

from slidesage_backend.analyses.estimates import Estimate
from slidesage_backend.analyses.frozen import missing_model
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.analyses.status import Stage, is_out_of_date, stages
from slidesage_backend.analyses.tables import Analysis, AnalysisState
from slidesage_backend.outcomes.schemas import Counts
from slidesage_backend.schema import Input, Name, Output
from slidesage_backend.site import Site


class Draft(Input):
    outcome_set_id: uuid.UUID | None = None
    """A frozen model needs none. Each slide is then a patient."""
    settings: AnalysisSettings = AnalysisSettings()


class AnalysisIn(Draft):
    name: Name


class AnalysisPreview(Output):
    counts: Counts
    slides_being_checked: int
    estimate: Estimate
    notes: list[str]
    problem: str | None
    """Why it cannot start."""


class AnalysisOut(Output):
    id: uuid.UUID
    cohort_id: uuid.UUID
    name: str
    created_at: datetime
    outcome_set_id: uuid.UUID | None
    settings: AnalysisSettings
    state: AnalysisState
    error: str | None
    problem: str | None
    """Why it cannot be started as it is: its model has been deleted. Results that it has stay."""
    stages: list[Stage]
    result_key: str | None
    """Null until there are results. It changes when they do."""
    out_of_date: bool
    """The results are of other slides, outcomes or settings than the present ones. Start again to update them."""


def analysis_out(db: Session, site: Site, analysis: Analysis) -> AnalysisOut:
    return AnalysisOut(
        id=analysis.id,
        cohort_id=analysis.cohort_id,
        name=analysis.name,
        created_at=analysis.created_at,
        outcome_set_id=analysis.outcome_set_id,
        settings=analysis.settings,
        state=analysis.state,
        error=analysis.error,
        problem=missing_model(db, analysis),
        stages=stages(db, site, analysis),
        result_key=analysis.result["profile"] if analysis.result else None,
        out_of_date=analysis.state != "running" and is_out_of_date(db, analysis),
    )
