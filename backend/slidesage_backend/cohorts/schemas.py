import uuid
from collections.abc import Sequence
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


def cohorts_out(db: Session, cohorts: Sequence[Cohort], user_id: uuid.UUID) -> list[CohortOut]:
    """In a few queries, however many there are."""
    ids, keys = [cohort.id for cohort in cohorts], [cohort.simulation_key for cohort in cohorts]
    drawing = {job.key: job for job in db.scalars(select(Job).where(Job.key.in_(keys), Job.state != "done"))}
    roles = dict(db.execute(select(Membership.cohort_id, Membership.role).filter_by(user_id=user_id)).all())
    slides, analyses, members = (
        dict(db.execute(select(of, func.count()).where(of.in_(ids)).group_by(of)).all())
        for of in (CohortSlide.cohort_id, Analysis.cohort_id, Membership.cohort_id)
    )
    return [
        CohortOut(
            id=cohort.id,
            name=cohort.name,
            created_at=cohort.created_at,
            role=roles[cohort.id],
            members=members[cohort.id],
            stain=cohort.stain,
            simulated=cohort.simulation_key is not None,
            simulation=Simulation.model_validate(job) if (job := drawing.get(cohort.simulation_key or "")) else None,
            segmenter=cohort.segmenter,
            tissue=TissueSettings(**cohort.tissue or {}),
            slides=slides.get(cohort.id, 0),
            analyses=analyses.get(cohort.id, 0),
        )
        for cohort in cohorts
    ]


def cohort_out(db: Session, cohort: Cohort, user_id: uuid.UUID) -> CohortOut:
    return cohorts_out(db, [cohort], user_id)[0]
