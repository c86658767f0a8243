"""Starting, advancing and cancelling. `advance` is the one function that decides what runs next."""

import uuid

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.encoders.weights import check_available
from slidesage.errors import SlideSageError
from slidesage.mil.protocol import assign_folds
from slidesage_backend.analyses.plan import Plan, keys_wanted_by, make_plan
from slidesage_backend.analyses.recipe import Recipe, freeze
from slidesage_backend.analyses.selection import Selection, select_inputs
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import EmbedSlide, PrepareEncoder
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.database import now
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.tables import Job
from slidesage_backend.site import Site
from slidesage_backend.slides.service import current_files, slides_of, survey_again


def check_ready(site: Site, selection: Selection) -> None:
    """Raise for whatever can be seen to fail before any long work starts. It may ask the model hub."""
    assign_folds(selection.roster.survival, selection.settings.seed)
    check_available(selection.encoder, site.settings.models_dir)


def start(db: Session, site: Site, analysis: Analysis) -> None:
    """Also resumes and updates: what was computed before has the same key, and is not computed again."""
    if analysis.state == "running":
        return
    for slide in slides_of(db, analysis.cohort_id):
        files = current_files(site, slide)
        if files != slide.file_states and files[0].size_bytes >= 0:
            survey_again(db, slide, files)
    analysis.state, analysis.error, analysis.recipe, analysis.started_at = "running", None, None, now()
    analysis.encoder_key = jobs.request(db, PrepareEncoder(request=uuid.uuid4(), encoder=analysis.settings.encoder)).key


def cancel(db: Session, analysis: Analysis, error: str | None = None) -> None:
    """Jobs that another running analysis needs go on."""
    if analysis.state != "running":
        return
    analysis.state, analysis.error = "failed" if error else "cancelled", error
    shared = {key for other in _running(db) for key in keys_wanted_by(db, other)}
    jobs.cancel(db, keys_wanted_by(db, analysis) - shared)


def advance_all(db: Session) -> None:
    for analysis in _running(db):
        try:
            advance(db, analysis)
        except SlideSageError as error:
            cancel(db, analysis, str(error))


def advance(db: Session, analysis: Analysis) -> None:
    """Make jobs for the missing artifacts whose inputs exist, and notice the end. Raises if the analysis failed."""
    recipe = Recipe.model_validate(analysis.recipe) if analysis.recipe else _freeze_when_ready(db, analysis)
    if recipe is None:
        return
    plan = make_plan(db, recipe)
    if _retry_earlier_failures(analysis, plan):
        plan = make_plan(db, recipe)
    done = {key for key, job in plan.jobs.items() if job.state == "done"} | {s.survey for s in recipe.sources.values()}
    if plan.profile.key in done:
        analysis.state, analysis.result = "done", plan.result().model_dump(mode="json")
        return
    for step in plan.steps:
        if step.key not in plan.jobs and done.issuperset(step.inputs):
            plan.jobs[step.key] = jobs.request(db, step)
    db.flush()
    _raise_for_failures(plan)


def _running(db: Session) -> list[Analysis]:
    return list(db.scalars(select(Analysis).where(Analysis.state == "running").order_by(Analysis.started_at)))


def _freeze_when_ready(db: Session, analysis: Analysis) -> Recipe | None:
    encoder = db.get(Artifact, analysis.encoder_key)
    if encoder is None:
        if error := db.scalar(select(Job.error).where(Job.key == analysis.encoder_key)):
            raise SlideSageError(error)
        return None
    if any(slide.survey.status == "checking" for slide in slides_of(db, analysis.cohort_id)):
        return None
    selection = select_inputs(db, analysis)
    assign_folds(selection.roster.survival, selection.settings.seed)
    recipe = freeze(analysis.cohort_id, selection, encoder.summary["weights_sha256"])
    analysis.recipe = recipe.model_dump(mode="json")
    return recipe


def _retry_earlier_failures(analysis: Analysis, plan: Plan) -> bool:
    """What was cancelled, or failed before this start, gets another chance."""
    retried = False
    for step in plan.steps:
        job = plan.jobs.get(step.key)
        if job and (job.state == "cancelled" or (job.failed_at and job.failed_at < (analysis.started_at or now()))):
            jobs.retry(job, step)
            retried = True
    return retried


def _raise_for_failures(plan: Plan) -> None:
    """A slide that fails does not stop the others, so its failure waits until they are through."""
    embedding = any(plan.jobs[step.key].state in ("queued", "running") for step in plan.features.values())
    for step in plan.steps:
        if (job := plan.jobs.get(step.key)) and job.state == "failed":
            if not isinstance(step, EmbedSlide):
                raise SlideSageError(job.error)
            if not embedding:
                raise SlideSageError(
                    f"The slide '{step.name}' failed. {job.error} Then resume, or leave the slide out."
                )
