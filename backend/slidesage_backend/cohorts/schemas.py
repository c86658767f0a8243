import uuid
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from slidesage.concepts.dictionary import USUAL_STAIN
from slidesage.slides.tissue import TissueSettings
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.tables import Cohort, Segmenter
from slidesage_backend.jobs.tables import Job
from slidesage_backend.schema import Input, Name, Output
from slidesage_backend.sharing.tables import Membership, Role
from slidesage_backend.slides.tables import CohortSlide


class CohortIn(Input):
    name: Name
    stain: Name = USUAL_STAIN
    """It takes the place of H&E in the templates."""


class CohortChange(Input):
    name: Name | None = None
    stain: Name | None = None


class Simulation(Output):
    progress: float
    error: str | None


class CohortOut(Output):
    id: uuid.UUID
    name: str
    created_at: datetime
    role: Role
    """The caller's."""
    members: int
    stain: str
    simulated: bool
    simulation: Simulation | None
    """While the example is still being drawn."""
    segmenter: Segmenter
    tissue: TissueSettings
    slides: int
    analyses: int


def cohort_out(db: Session, cohort: Cohort, user_id: uuid.UUID) -> CohortOut:
    drawing = db.scalar(select(Job).where(Job.key == cohort.simulation_key, Job.state != "done"))
    slides, analyses, members = (
        db.scalar(select(func.count()).where(table.cohort_id == cohort.id)) or 0
        for table in (CohortSlide, Analysis, Membership)
    )
    return CohortOut(
        id=cohort.id,
        name=cohort.name,
        created_at=cohort.created_at,
        role=db.get_one(Membership, (cohort.id, user_id)).role,
        members=members,
        stain=cohort.stain,
        simulated=cohort.simulation_key is not None,
        simulation=Simulation.model_validate(drawing) if drawing else None,
        segmenter=cohort.segmenter,
        tissue=TissueSettings(**cohort.tissue or {}),
        slides=slides,
        analyses=analyses,
    )
