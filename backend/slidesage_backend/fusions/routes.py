import uuid
from datetime import datetime

from fastapi import APIRouter
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage_backend.accounts.access import Caller
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts.service import all_within, get_visible
from slidesage_backend.encoders.service import check_offered
from slidesage_backend.errors import ConflictError
from slidesage_backend.fusions import service
from slidesage_backend.fusions.recipe import freeze
from slidesage_backend.fusions.schemas import EndpointOut
from slidesage_backend.fusions.settings import FusionSettings
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.outcomes.schemas import Counts
from slidesage_backend.outlines.routes import OwnCohort
from slidesage_backend.paging import Paging
from slidesage_backend.runs import service as runs
from slidesage_backend.runs.schemas import RunOut
from slidesage_backend.schema import Input, Name, Output
from slidesage_backend.site import Site

router = APIRouter(tags=["Fusion studies"])


class FusionDraft(Input):
    outcome_set_id: uuid.UUID | None = None
    """Without one there is only the explanation, and each row of the handcrafted features is a patient."""
    settings: FusionSettings = FusionSettings()


class FusionIn(FusionDraft):
    name: Name


class FusionPreview(Output):
    counts: Counts | None = None
    endpoint: EndpointOut | None = None
    problem: str | None = None
    """Why it cannot start."""


class FusionOut(RunOut):
    id: uuid.UUID
    name: str
    created_at: datetime
    outcome_set_id: uuid.UUID | None
    settings: FusionSettings


@router.post("/cohorts/{cohort_id}/fusions/preview")
def preview_fusion(cohort: OwnCohort, body: FusionDraft, caller: Caller) -> FusionPreview:
    """Who would be in it, and whether it can start. Nothing is stored."""
    _check_encoders(caller, body)
    preview = FusionPreview()
    try:
        with caller.site.reading() as db:
            recipe = freeze(db, caller.site, cohort, body.outcome_set_id, body.settings)
        preview.counts = Counts.of(roster := service.roster_of(recipe))
        preview.endpoint = EndpointOut.of(recipe.endpoint(roster)) if roster.members else None
        service.check_ready(caller.site, recipe)
    except SlideSageError as error:
        preview.problem = str(error)
    return preview


@router.post("/cohorts/{cohort_id}/fusions", status_code=201)
def create_fusion(cohort: OwnCohort, body: FusionIn, caller: Caller) -> FusionOut:
    """It does not run until it is started."""
    _check_encoders(caller, body)
    with caller.site.writing() as db:
        return _apply(db, caller.site, Fusion(cohort_id=cohort), body)


@router.get("/cohorts/{cohort_id}/fusions")
def list_fusions(cohort: OwnCohort, caller: Caller, page: Paging) -> list[FusionOut]:
    with caller.site.reading() as db:
        return [_out(db, caller.site, fusion) for fusion in page.of(all_within(db, cohort, Fusion))]


@router.get("/fusions/{fusion_id}")
def get_fusion(fusion_id: uuid.UUID, caller: Caller) -> FusionOut:
    with caller.site.reading() as db:
        return _out(db, caller.site, get_visible(db, caller.user_id, Fusion, fusion_id))


@router.put("/fusions/{fusion_id}")
def change_fusion(fusion_id: uuid.UUID, body: FusionIn, caller: Caller) -> FusionOut:
    """Its results stay, marked as out of date, until it is started again and finishes."""
    _check_encoders(caller, body)
    with caller.site.writing() as db:
        return _apply(db, caller.site, get_visible(db, caller.user_id, Fusion, fusion_id), body)


@router.post("/fusions/{fusion_id}/start")
def start_fusion(fusion_id: uuid.UUID, caller: Caller) -> FusionOut:
    """Start, resume or update. Only what is missing is computed."""
    with caller.site.reading() as db:
        recipe = service.recipe_of(db, caller.site, get_visible(db, caller.user_id, Fusion, fusion_id))
    service.check_ready(caller.site, recipe)
    with caller.site.writing() as db:
        service.start(db, caller.site, fusion := get_visible(db, caller.user_id, Fusion, fusion_id))
        return _out(db, caller.site, fusion)


@router.post("/fusions/{fusion_id}/cancel")
def cancel_fusion(fusion_id: uuid.UUID, caller: Caller) -> FusionOut:
    with caller.site.writing() as db:
        runs.cancel(db, fusion := get_visible(db, caller.user_id, Fusion, fusion_id), service.plan_of)
        return _out(db, caller.site, fusion)


@router.delete("/fusions/{fusion_id}", status_code=204)
def delete_fusion(fusion_id: uuid.UUID, caller: Caller) -> None:
    """The slides' features stay, for other fusion studies and for analyses."""
    with caller.site.writing() as db:
        put_in_bin(db, caller.user_id, get_visible(db, caller.user_id, Fusion, fusion_id))


def _check_encoders(caller: Caller, draft: FusionDraft) -> None:
    for name in filter(None, (choice.encoder for choice in draft.settings.embeddings)):
        check_offered(caller, name)


def _apply(db: Session, site: Site, fusion: Fusion, body: FusionIn) -> FusionOut:
    """Raises where the body names an outcome, features or a table that is not the cohort's to use."""
    if (body.outcome_set_id, body.settings.model_dump(mode="json")) != (fusion.outcome_set_id, fusion.stored_settings):
        if fusion.state == "running":
            raise ConflictError("The fusion study is running. Cancel it before changing its settings.")
        freeze(db, site, fusion.cohort_id, body.outcome_set_id, body.settings)
        fusion.outcome_set_id, fusion.stored_settings = body.outcome_set_id, body.settings.model_dump(mode="json")
    fusion.name = body.name
    db.add(fusion)
    db.flush()
    return _out(db, site, fusion)


def _out(db: Session, site: Site, fusion: Fusion) -> FusionOut:
    return FusionOut(
        id=fusion.id,
        name=fusion.name,
        created_at=fusion.created_at,
        outcome_set_id=fusion.outcome_set_id,
        settings=fusion.settings,
        out_of_date=service.is_out_of_date(db, site, fusion),
        **runs.status(db, fusion, service.plan_of),
    )
