"""Starting, advancing and cancelling. `advance` is the one function that decides what runs next."""

import logging
import uuid

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.wording import counted
from slidesage_backend.analyses.checks import checks_done
from slidesage_backend.analyses.plan import Plan, keys_wanted_by, latest_plan, make_plan
from slidesage_backend.analyses.recipe import Recipe, freeze, require_patients
from slidesage_backend.analyses.selection import Selection, select_inputs
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import EmbedSlide, PrepareEncoder
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.database import now
from slidesage_backend.encoders.service import require_weights
from slidesage_backend.errors import unexpected
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.limits.record import with_kept
from slidesage_backend.runs.kinds import advance_runs
from slidesage_backend.site import Site
from slidesage_backend.slides.service import current_files, slides_of, survey_again
from slidesage_backend.studies.comparisons import request_comparisons, studies_with
from slidesage_backend.tries.service import term_steps

_log = logging.getLogger(__name__)


def check_ready(site: Site, cohort_id: uuid.UUID, selection: Selection) -> None:
    """Raise for whatever can be seen to fail before any long work starts. It may ask the model hub."""
    freeze(cohort_id, selection, {})
    for spec in selection.encoders:
        require_weights(site, spec)


def start(db: Session, site: Site, analysis: Analysis) -> None:
    """Also resumes and updates: what was computed before has the same key, and is not computed again."""
    if analysis.state == "running":
        return
    for slide in slides_of(db, analysis.cohort_id):
        files = current_files(site, slide)
        if files != slide.file_states and files[0].size_bytes >= 0:
            survey_again(db, slide, files)
    analysis.state, analysis.error, analysis.recipe, analysis.started_at = "running", None, None, now()
    analysis.encoder_keys, analysis.waits_for = [], None
    db.flush()


def cancel(db: Session, analysis: Analysis, error: str | None = None) -> None:
    """Jobs that another running analysis needs go on."""
    if analysis.state != "running":
        return
    analysis.state, analysis.error = "failed" if error else "cancelled", error
    unwanted = keys_wanted_by(db, analysis)
    for other in _running(db):
        if plan := latest_plan(db, other):
            for step in plan.steps:
                if step.key in unwanted and (job := plan.jobs.get(step.key)) and job.state == "queued":
                    jobs.retry(job, step)  # So that it reads the other's copy of the slide, since this one may go.
            unwanted -= set(plan.result.keys)
    jobs.cancel(db, unwanted)


def advance_all(db: Session) -> None:
    """A fault in one analysis ends that one, and not the transaction that every job is published in."""
    waiting = Analysis.waits_for.in_(select(Job.key).where(Job.state.in_(UNDER_WAY)))
    for analysis in _running(db, or_(Analysis.waits_for.is_(None), ~waiting)):
        try:
            with db.begin_nested():
                advance(db, analysis)
        except SlideSageError as error:
            cancel(db, analysis, str(error))
        except OperationalError:
            raise
        except Exception as error:
            _log.exception("An analysis could not be advanced.")
            analysis.state, analysis.error = "failed", unexpected(error)
    advance_runs(db)


def advance(db: Session, analysis: Analysis) -> None:
    """Make jobs for the missing artifacts whose inputs exist, and notice the end. Raises if the analysis failed."""
    recipe = Recipe.model_validate(analysis.recipe) if analysis.recipe else _freeze_when_ready(db, analysis)
    if recipe is None:
        return
    plan = make_plan(db, recipe)
    if _retry_earlier_failures(analysis, plan):
        plan = make_plan(db, recipe)
    require_patients(plan.result.recipe.roster)
    done = {key for key, job in plan.jobs.items() if job.state == "done"} | plan.given
    if plan.result.profile in done:
        analysis.state, analysis.result = "done", with_kept(db, plan.result).model_dump(mode="json")
        analysis.finished_at = now()
        for term in term_steps(db, analysis):
            jobs.ensure(db, term)
        request_comparisons(db, studies_with(db, analysis))
        return
    for step in plan.steps:
        if step.key not in plan.jobs and done.issuperset(step.inputs):
            plan.jobs[step.key] = jobs.request(db, step)
    db.flush()
    _raise_for_failures(plan)
    # Any other job first, since its failure should be told at once. Otherwise the slide that is last in the queue.
    pending = [job for job in plan.jobs.values() if job.state in UNDER_WAY]
    last = max(pending, key=lambda job: (job.kind != EmbedSlide.kind, job.created_at), default=None)
    analysis.waits_for = last.key if last else None


def _running(db: Session, *only: ColumnElement[bool]) -> list[Analysis]:
    return list(db.scalars(select(Analysis).where(Analysis.state == "running", *only).order_by(Analysis.started_at)))


def _freeze_when_ready(db: Session, analysis: Analysis) -> Recipe | None:
    """Once the files are checked, load the encoders. Once those are loaded, their weights are known."""
    checked, files = checks_done(db, analysis)
    if checked < files:
        return None
    selection = select_inputs(db, analysis)
    freeze(analysis.cohort_id, selection, {})
    request = uuid.uuid5(analysis.id, str(analysis.started_at and analysis.started_at.timestamp()))
    steps = {spec.name: PrepareEncoder(request=request, encoder=spec.name) for spec in selection.encoders}
    analysis.encoder_keys = [step.key for step in steps.values()]
    found = jobs.jobs_by_key(db, analysis.encoder_keys)
    loading = [found.get(step.key) or jobs.request(db, step) for step in steps.values()]
    if error := next((job.error for job in loading if job.error), None):
        raise SlideSageError(error)
    if pending := [job for job in loading if job.state != "done"]:
        analysis.waits_for = pending[0].key
        return None
    weights = {name: db.get_one(Artifact, step.key).summary["weights_sha256"] for name, step in steps.items()}
    recipe = freeze(analysis.cohort_id, selection, weights)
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
    embedding = any(plan.jobs[step.key].state in UNDER_WAY for _, step in plan.embedding)
    emptied = sum(job.state == "rejected" for step in plan.limiting if (job := plan.jobs.get(step.key)))
    for step in plan.steps:
        if (job := plan.jobs.get(step.key)) and job.state == "failed":
            if not isinstance(step, EmbedSlide):
                by_limit = f" The limit left out {counted(emptied, 'slide')}." if emptied else ""
                raise SlideSageError(f"{job.error}{by_limit}")
            if not embedding:
                raise SlideSageError(
                    f"The slide '{step.name}' failed. {job.error} Then resume, or leave the slide out."
                )
