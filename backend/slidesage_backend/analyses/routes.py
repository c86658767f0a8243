import uuid

from fastapi import APIRouter
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses import orchestration
from slidesage_backend.analyses.estimates import estimate
from slidesage_backend.analyses.notes import roster_notes, selection_notes
from slidesage_backend.analyses.schemas import AnalysisIn, AnalysisOut, AnalysisPreview, Draft, analysis_out
from slidesage_backend.analyses.selection import Selection, select_inputs
from slidesage_backend.analyses.settings import AnalysisSettings, Repeat
from slidesage_backend.analyses.status import is_out_of_date
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts.service import all_within, get_cohort, get_visible, get_within
from slidesage_backend.concepts.tables import Concept
from slidesage_backend.encoders.service import check_offered, recorded_machine
from slidesage_backend.errors import ConflictError
from slidesage_backend.features.tables import FeatureSet
from slidesage_backend.limits.wording import limited_to
from slidesage_backend.models.service import get_model
from slidesage_backend.outcomes.schemas import Counts
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.paging import Paging
from slidesage_backend.slides.service import changed_slides
from slidesage_backend.tries.service import copy_tries

router = APIRouter(tags=["Analyses"])


@router.post("/cohorts/{cohort_id}/analyses/preview")
def preview_analysis(
    cohort_id: uuid.UUID, body: Draft, caller: Caller, changing: uuid.UUID | None = None
) -> AnalysisPreview:
    """Who would be analysed, what it would cost, and whether it can start. Nothing is stored.

    With `changing`, the draft is a change to that analysis, and may keep its model and encoders, whoever chose them.
    """
    with caller.site.reading() as db:
        before = get_within(db, cohort_id, Analysis, changing) if changing else None
    _check_encoders(caller, body, before)
    with caller.site.reading() as db:
        selection = _try_out(db, caller, cohort_id, body, before)
        cost = estimate(db, recorded_machine(caller.site), selection)
    problem = None
    try:
        orchestration.check_ready(caller.site, cohort_id, selection)
    except SlideSageError as error:
        problem = str(error)
    patches = limited_to(body.settings.limit, selection.areas.values(), len(selection.sources))
    limit = [f"The analysis is limited to {patches}. The estimates are for all patches."] if patches else []
    return AnalysisPreview(
        counts=Counts.of(selection.roster),
        slides_being_checked=selection.still_checking,
        estimate=cost,
        notes=[*limit, *selection_notes(selection), *roster_notes(selection.roster)],
        problem=problem,
    )


@router.post("/cohorts/{cohort_id}/analyses", status_code=201)
def create_analysis(cohort_id: uuid.UUID, body: AnalysisIn, caller: Caller) -> AnalysisOut:
    """It does not run until it is started."""
    _check_encoders(caller, body)
    with caller.site.reading() as db:
        _try_out(db, caller, cohort_id, body)
    with caller.site.writing() as db:
        analysis = Analysis(cohort_id=get_cohort(db, caller.user_id, cohort_id).id, name=body.name)
        db.add(_apply(db, caller, analysis, body))
    return get_analysis(analysis.id, caller)


@router.get("/cohorts/{cohort_id}/analyses")
def list_analyses(cohort_id: uuid.UUID, caller: Caller, page: Paging) -> list[AnalysisOut]:
    with caller.site.reading() as db:
        analyses = all_within(db, get_cohort(db, caller.user_id, cohort_id).id, Analysis)
        return [analysis_out(db, caller.site, analysis) for analysis in page.of(analyses)]


@router.get("/analyses/{analysis_id}")
def get_analysis(analysis_id: uuid.UUID, caller: Caller) -> AnalysisOut:
    with caller.site.reading() as db:
        return analysis_out(db, caller.site, get_visible(db, caller.user_id, Analysis, analysis_id))


@router.put("/analyses/{analysis_id}")
def change_analysis(analysis_id: uuid.UUID, body: AnalysisIn, caller: Caller) -> AnalysisOut:
    """Its results stay, marked as out of date, until it is started again and finishes."""
    with caller.site.reading() as db:
        before = get_visible(db, caller.user_id, Analysis, analysis_id)
    _check_encoders(caller, body, before)
    if _would_change(before, body):
        with caller.site.reading() as db:
            _try_out(db, caller, before.cohort_id, body, before)
    with caller.site.writing() as db:
        analysis = get_visible(db, caller.user_id, Analysis, analysis_id)
        analysis.name = body.name
        if _would_change(analysis, body):
            _apply(db, caller, analysis, body)
    return get_analysis(analysis_id, caller)


@router.post("/analyses/{analysis_id}/start")
def start_analysis(analysis_id: uuid.UUID, caller: Caller) -> AnalysisOut:
    """Start, resume or update. Only what is missing is computed."""
    with caller.site.reading() as db:
        selection = select_inputs(db, analysis := get_visible(db, caller.user_id, Analysis, analysis_id))
    orchestration.check_ready(caller.site, analysis.cohort_id, selection)
    changed = changed_slides(caller.site, analysis.cohort_id)
    with caller.site.writing() as db:
        orchestration.start(db, caller.site, get_visible(db, caller.user_id, Analysis, analysis_id), changed)
    return get_analysis(analysis_id, caller)


@router.post("/analyses/{analysis_id}/again", status_code=201)
def run_again(analysis_id: uuid.UUID, caller: Caller) -> AnalysisOut:
    """Start a copy that trains anew from the stored features. Its results say whether they are the same."""
    with caller.site.reading() as db:
        original = get_visible(db, caller.user_id, Analysis, analysis_id)
        if not original.result or is_out_of_date(db, original):
            raise ConflictError("Only results that fit the present inputs can be run again. Update the analysis first.")
        selection = select_inputs(db, original)
    orchestration.check_ready(caller.site, original.cohort_id, selection)
    changed = changed_slides(caller.site, original.cohort_id)
    with caller.site.writing() as db:
        same = {name: getattr(original, name) for name in ("cohort_id", "author_id", "outcome_set_id", "questions")}
        db.add(again := Analysis(name=f"{original.name[:240]}, run again", **same))
        again.settings = original.settings.model_copy(update={"repeat": Repeat(of=original.id, run=uuid.uuid4())})
        orchestration.start(db, caller.site, again, changed)
        copy_tries(db, original, again)
        return analysis_out(db, caller.site, again)


@router.post("/analyses/{analysis_id}/cancel")
def cancel_analysis(analysis_id: uuid.UUID, caller: Caller) -> AnalysisOut:
    """What is done is kept, also within a slide or a sweep."""
    with caller.site.writing() as db:
        orchestration.cancel(db, get_visible(db, caller.user_id, Analysis, analysis_id))
    return get_analysis(analysis_id, caller)


@router.delete("/analyses/{analysis_id}", status_code=204)
def delete_analysis(analysis_id: uuid.UUID, caller: Caller) -> None:
    """It goes to the bin, and is cancelled if it is running."""
    with caller.site.writing() as db:
        put_in_bin(db, caller.user_id, get_visible(db, caller.user_id, Analysis, analysis_id))


def _check_encoders(caller: Caller, draft: Draft, before: Analysis | None = None) -> None:
    """Those that it had before may be folders that were given on the command line."""
    for name in _encoders_of(draft.settings) - (_encoders_of(before.settings) if before else set()):
        check_offered(caller, name)


def _encoders_of(settings: AnalysisSettings) -> set[str]:
    return set(filter(None, (None if settings.features else settings.encoder, settings.concept_encoder)))


def _would_change(analysis: Analysis, draft: Draft) -> bool:
    """Raises where it may not."""
    differs = (draft.outcome_set_id, draft.settings) != (analysis.outcome_set_id, analysis.settings)
    if differs and analysis.state == "running":
        raise ConflictError("The analysis is running. Cancel it before changing its settings.")
    return differs


def _try_out(
    db: Session, caller: Caller, cohort_id: uuid.UUID, draft: Draft, before: Analysis | None = None
) -> Selection:
    """Raises where the draft names an outcome, features, a model or a concept that is not the cohort's to use.

    It reads every slide, so it stays outside the write lock.
    """
    stored = before.stored_settings if before else None
    unsaved = Analysis(cohort_id=get_cohort(db, caller.user_id, cohort_id).id, stored_settings=stored)
    return select_inputs(db, _apply(db, caller, unsaved, draft))


def _apply(db: Session, caller: Caller, analysis: Analysis, draft: Draft) -> Analysis:
    if (model := draft.settings.model) and not (analysis.stored_settings and analysis.settings.model == model):
        get_model(db, caller.user_id, model)  # A model is private, until its owner uses it here.
    if draft.outcome_set_id:
        get_within(db, analysis.cohort_id, OutcomeSet, draft.outcome_set_id)
    if draft.settings.features:
        get_within(db, analysis.cohort_id, FeatureSet, draft.settings.features)
    for concept_id in draft.settings.example_concepts:
        get_within(db, analysis.cohort_id, Concept, concept_id)
    analysis.author_id, analysis.outcome_set_id = caller.user_id, draft.outcome_set_id
    analysis.settings = draft.settings
    return analysis
