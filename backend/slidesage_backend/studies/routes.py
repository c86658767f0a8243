import uuid
from datetime import datetime

from fastapi import APIRouter
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.clean_up import clean_up
from slidesage_backend.cohorts.service import all_within, get_visible
from slidesage_backend.encoders.service import check_offered
from slidesage_backend.errors import ConflictError
from slidesage_backend.outcomes.schemas import Counts
from slidesage_backend.outlines.routes import OwnCohort
from slidesage_backend.runs import service as runs
from slidesage_backend.runs.schemas import RunOut
from slidesage_backend.schema import Input, Name, Output
from slidesage_backend.site import Site
from slidesage_backend.studies import service
from slidesage_backend.studies.recipe import freeze
from slidesage_backend.studies.schemas import EndpointOut
from slidesage_backend.studies.settings import StudySettings
from slidesage_backend.studies.tables import Study

router = APIRouter(tags=["Studies"])


class StudyDraft(Input):
    outcome_set_id: uuid.UUID | None = None
    """Without one there is only the explanation, and each row of the handcrafted features is a patient."""
    settings: StudySettings = StudySettings()


class StudyIn(StudyDraft):
    name: Name


class StudyPreview(Output):
    counts: Counts | None = None
    endpoint: EndpointOut | None = None
    problem: str | None = None
    """Why it cannot start."""


class StudyOut(RunOut):
    id: uuid.UUID
    name: str
    created_at: datetime
    outcome_set_id: uuid.UUID | None
    settings: StudySettings


@router.post("/cohorts/{cohort_id}/studies/preview")
def preview_study(cohort: OwnCohort, body: StudyDraft, caller: Caller) -> StudyPreview:
    """Who would be in it, and whether it can start. Nothing is stored."""
    _check_encoders(caller.site, body)
    preview = StudyPreview()
    try:
        with caller.site.reading() as db:
            recipe = freeze(db, caller.site, cohort, body.outcome_set_id, body.settings)
        preview.counts = Counts.of(roster := service.roster_of(recipe))
        preview.endpoint = EndpointOut.of(recipe.endpoint(roster)) if roster.members else None
        service.check_ready(caller.site, recipe)
    except SlideSageError as error:
        preview.problem = str(error)
    return preview


@router.post("/cohorts/{cohort_id}/studies", status_code=201)
def create_study(cohort: OwnCohort, body: StudyIn, caller: Caller) -> StudyOut:
    """It does not run until it is started."""
    _check_encoders(caller.site, body)
    with caller.site.writing() as db:
        return _apply(db, caller.site, Study(cohort_id=cohort), body)


@router.get("/cohorts/{cohort_id}/studies")
def list_studies(cohort: OwnCohort, caller: Caller) -> list[StudyOut]:
    with caller.site.reading() as db:
        return [_out(db, caller.site, study) for study in all_within(db, cohort, Study)]


@router.get("/studies/{study_id}")
def get_study(study_id: uuid.UUID, caller: Caller) -> StudyOut:
    with caller.site.reading() as db:
        return _out(db, caller.site, get_visible(db, caller.user_id, Study, study_id))


@router.put("/studies/{study_id}")
def change_study(study_id: uuid.UUID, body: StudyIn, caller: Caller) -> StudyOut:
    """Its results stay, marked as out of date, until it is started again and finishes."""
    _check_encoders(caller.site, body)
    with caller.site.writing() as db:
        return _apply(db, caller.site, get_visible(db, caller.user_id, Study, study_id), body)


@router.post("/studies/{study_id}/start")
def start_study(study_id: uuid.UUID, caller: Caller) -> StudyOut:
    """Start, resume or update. Only what is missing is computed."""
    with caller.site.reading() as db:
        recipe = service.recipe_of(db, caller.site, get_visible(db, caller.user_id, Study, study_id))
    service.check_ready(caller.site, recipe)
    with caller.site.writing() as db:
        service.start(db, caller.site, study := get_visible(db, caller.user_id, Study, study_id))
        return _out(db, caller.site, study)


@router.post("/studies/{study_id}/cancel")
def cancel_study(study_id: uuid.UUID, caller: Caller) -> StudyOut:
    with caller.site.writing() as db:
        runs.cancel(db, study := get_visible(db, caller.user_id, Study, study_id), service.plan_of)
        return _out(db, caller.site, study)


@router.delete("/studies/{study_id}", status_code=204)
def delete_study(study_id: uuid.UUID, caller: Caller) -> None:
    """The slides' features stay, for other studies and analyses."""
    with caller.site.writing() as db:
        runs.cancel(db, study := get_visible(db, caller.user_id, Study, study_id), service.plan_of)
        db.delete(study)
    clean_up(caller.site)


def _check_encoders(site: Site, draft: StudyDraft) -> None:
    for name in filter(None, (choice.encoder for choice in draft.settings.embeddings)):
        check_offered(site, name)


def _apply(db: Session, site: Site, study: Study, body: StudyIn) -> StudyOut:
    """Raises where the body names an outcome, features or a table that is not the cohort's to use."""
    if (body.outcome_set_id, body.settings.model_dump(mode="json")) != (study.outcome_set_id, study.stored_settings):
        if study.state == "running":
            raise ConflictError("The study is running. Cancel it before changing its settings.")
        freeze(db, site, study.cohort_id, body.outcome_set_id, body.settings)
        study.outcome_set_id, study.stored_settings = body.outcome_set_id, body.settings.model_dump(mode="json")
    study.name = body.name
    db.add(study)
    db.flush()
    return _out(db, site, study)


def _out(db: Session, site: Site, study: Study) -> StudyOut:
    return StudyOut(
        id=study.id,
        name=study.name,
        created_at=study.created_at,
        outcome_set_id=study.outcome_set_id,
        settings=study.settings,
        out_of_date=service.is_out_of_date(db, site, study),
        **runs.status(db, study, service.plan_of),
    )
