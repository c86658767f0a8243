import uuid
from collections.abc import Sequence

from fastapi import APIRouter, BackgroundTasks, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import CohortError, SlideSageError
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses import orchestration
from slidesage_backend.analyses.estimates import estimate_together
from slidesage_backend.analyses.selection import Selection, select_inputs
from slidesage_backend.analyses.status import is_out_of_date
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.audit.recording import note_view
from slidesage_backend.audit.service import record
from slidesage_backend.audit.tables import Action
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts.service import get_visible
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.encoders.service import check_offered, recorded_machine
from slidesage_backend.errors import NotFoundError
from slidesage_backend.paging import Paging
from slidesage_backend.schema import Input, Name, attachment
from slidesage_backend.sharing.service import require_role
from slidesage_backend.sharing.subjects import Address
from slidesage_backend.slides.service import changed_slides
from slidesage_backend.studies import schemas, service
from slidesage_backend.studies.comparisons import request_comparisons
from slidesage_backend.studies.design import designed
from slidesage_backend.studies.schemas import StudyDraft, StudyIn, StudyOut, study_out
from slidesage_backend.studies.tables import Study, StudyMember

router = APIRouter(prefix="/studies", tags=["Studies"])


class StudyName(Input):
    name: Name


@router.get("")
def list_studies(caller: Caller, page: Paging) -> list[schemas.StudySummary]:
    with caller.site.reading() as db:
        studies = db.scalars(select(Study).filter_by(owner_id=caller.user_id).order_by(Study.created_at.desc()))
        return list(map(schemas.study_summary, page.of(studies.all())))


@router.post("/preview")
def preview_study(body: StudyDraft, caller: Caller) -> schemas.StudyPreview:
    """What it would cost, and whether it can start. Nothing is stored."""
    try:
        selections = _ready(caller, _designed(caller, "Study", body))
    except SlideSageError as error:
        return schemas.StudyPreview(analyses=0, seconds=None, disk_bytes=0, problem=str(error))
    with caller.site.reading() as db:
        cost = estimate_together(db, recorded_machine(caller.site), selections)
    seconds = None if cost.embedding_s is None or cost.training_s is None else cost.embedding_s + cost.training_s
    return schemas.StudyPreview(analyses=len(selections), seconds=seconds, disk_bytes=cost.disk_bytes, problem=None)


@router.post("", status_code=201)
def create_study(body: StudyIn, caller: Caller) -> StudyOut:
    """Makes and starts the design's analyses: all of them or, where one cannot start, none."""
    if not (body.design or body.analyses):
        raise CohortError("The study is empty. Choose cohorts and encoders, or analyses that exist.")
    _ready(caller, new := _designed(caller, body.name, body))
    changed = _changed_slides(caller, new)
    with caller.site.writing() as db:
        existing = [get_visible(db, caller.user_id, Analysis, one) for one in dict.fromkeys(body.analyses)]
        members = [StudyMember(analysis=analysis, position=n) for n, analysis in enumerate([*new, *existing])]
        db.add(study := Study(owner_id=caller.user_id, name=body.name, members=members))
        db.flush()
        for analysis in new:
            orchestration.start(db, caller.site, analysis, changed[analysis.cohort_id])
        _record(db, caller, "changed", "add to a study", study.analyses)
        request_comparisons(db, [study])
        return study_out(db, caller.site, study)


@router.get("/{study_id}")
def get_study(study_id: uuid.UUID, caller: Caller) -> StudyOut:
    with caller.site.reading() as db:
        return study_out(db, caller.site, service.get_study(db, caller.user_id, study_id))


@router.patch("/{study_id}", status_code=204)
def rename_study(study_id: uuid.UUID, body: StudyName, caller: Caller) -> None:
    with caller.site.writing() as db:
        service.get_study(db, caller.user_id, study_id).name = body.name


@router.post("/{study_id}/start", status_code=204)
def start_study(study_id: uuid.UUID, caller: Caller) -> None:
    """Resume or update each analysis that needs it."""
    with caller.site.reading() as db:
        analyses = service.get_study(db, caller.user_id, study_id).analyses
        due = [a for a in analyses if a.state != "running" and (a.state != "done" or is_out_of_date(db, a))]
        _require_editor(db, caller, due)
    _ready(caller, due)
    changed = _changed_slides(caller, due)
    with caller.site.writing() as db:
        for analysis in (get_visible(db, caller.user_id, Analysis, one.id) for one in due):
            orchestration.start(db, caller.site, analysis, changed[analysis.cohort_id])
        _record(db, caller, "changed", "start analysis", due)
        request_comparisons(db, [service.get_study(db, caller.user_id, study_id)])


@router.post("/{study_id}/cancel", status_code=204)
def cancel_study(study_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        running = [a for a in service.get_study(db, caller.user_id, study_id).analyses if a.state == "running"]
        _require_editor(db, caller, running)
        for analysis in running:
            orchestration.cancel(db, analysis)
        _record(db, caller, "changed", "cancel analysis", running)


@router.delete("/{study_id}", status_code=204)
def delete_study(study_id: uuid.UUID, caller: Caller) -> None:
    """Its analyses stay in their cohorts."""
    with caller.site.writing() as db:
        put_in_bin(db, caller.user_id, service.get_study(db, caller.user_id, study_id))


@router.get("/{study_id}/results")
def get_study_results(
    study_id: uuid.UUID, request: Request, afterwards: BackgroundTasks, caller: Caller
) -> schemas.StudyResultsOut:
    """Of the analyses that have finished so far."""
    with caller.site.reading() as db:
        results = service.study_results(db, caller.site, study := service.get_study(db, caller.user_id, study_id))
        stale = [a.id for a in study.analyses if a.state != "running" and is_out_of_date(db, a)]
        for analysis in study.analyses:
            note_view(request, caller, Address("analyses", str(analysis.id)), afterwards)
    return schemas.study_results_out(results, stale)


@router.get("/{study_id}/downloads/{name}", response_class=Response)
def download_of_study(study_id: uuid.UUID, name: str, caller: Caller) -> Response:
    """One of the results' `downloads`."""
    with caller.site.reading() as db:
        results = service.study_results(db, caller.site, study := service.get_study(db, caller.user_id, study_id))
    if (make := results.downloads.get(name)) is None:
        raise NotFoundError("download")
    with caller.site.writing() as db:
        _record(db, caller, "exported", "download of a study", study.analyses)
    return attachment(name, make())


def _require_editor(db: Session, caller: Caller, analyses: Sequence[Analysis]) -> None:
    for analysis in analyses:
        require_role(db, caller.user_id, analysis.cohort_id, "editor")


def _record(db: Session, caller: Caller, action: Action, what: str, analyses: Sequence[Analysis]) -> None:
    """A study is private, but each cohort's owners learn what was done with theirs."""
    for analysis in analyses:
        record(db, caller.user_id, action, what, analysis.name, analysis.cohort_id)


def _changed_slides(caller: Caller, analyses: Sequence[Analysis]) -> dict[uuid.UUID, list[uuid.UUID]]:
    return {cohort_id: changed_slides(caller.site, cohort_id) for cohort_id in {one.cohort_id for one in analyses}}


def _designed(caller: Caller, name: str, draft: StudyDraft) -> list[Analysis]:
    if draft.design is None:
        return []
    encoders = [check_offered(caller, encoder) for encoder in dict.fromkeys(draft.design.encoders)]
    with caller.site.reading() as db:
        return list(designed(db, caller.user_id, name, draft.design, encoders))


def _ready(caller: Caller, analyses: Sequence[Analysis]) -> list[Selection]:
    """Raises for the first that cannot start, and names it."""
    selections = []
    for analysis in analyses:
        try:
            with caller.site.reading() as db:
                cohort = db.get_one(Cohort, analysis.cohort_id).name
                selections.append(select_inputs(db, analysis))
            orchestration.check_ready(caller.site, analysis.cohort_id, selections[-1])
        except SlideSageError as error:
            raise SlideSageError(f"In '{cohort}': {error}") from error
    return selections
