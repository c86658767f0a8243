"""Starting, advancing and cancelling. `advance` is the one function that decides what runs next."""

import uuid

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.wording import counted
from slidesage_backend.analyses.checks import check_keys
from slidesage_backend.analyses.loading import loaded_by, loading_steps
from slidesage_backend.analyses.plan import Plan, keys_wanted_by, latest_plan, make_plan
from slidesage_backend.analyses.recipe import Recipe, freeze, require_patients
from slidesage_backend.analyses.selection import Selection, select_inputs
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import EmbedSlide
from slidesage_backend.encoders.service import require_weights
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.clock import clock
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.jobs.waiting import advance_each, last_under_way
from slidesage_backend.limits.record import with_kept
from slidesage_backend.runs.kinds import advance_runs
from slidesage_backend.site import Site
from slidesage_backend.slides.service import current_files, slides_of, survey_again
from slidesage_backend.studies.comparisons import request_comparisons, studies_with
from slidesage_backend.tries.service import term_steps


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
    analysis.state, analysis.error, analysis.recipe, analysis.started_at = "running", None, None, clock(db)
    analysis.encoder_keys, analysis.waits_for = [], None
    db.flush()


def cancel(db: Session, analysis: Analysis, error: str | None = None) -> None:
    """Jobs that another running analysis needs go on."""
    if analysis.state != "running":
        return
    analysis.state, analysis.error = "failed" if error else "cancelled", error
    unwanted = keys_wanted_by(db, analysis)
    for other in db.scalars(select(Analysis).filter_by(state="running")).all():
        if plan := latest_plan(db, other):
            for step in plan.steps:
                if step.key in unwanted and (job := plan.jobs.get(step.key)) and job.state == "queued":
                    jobs.retry(db, job, step)  # So that it reads the other's copy of the slide: this one may go.
            unwanted -= set(plan.result.keys)
    jobs.cancel(db, unwanted)


def advance_all(site: Site) -> None:
    advance_each(site, Analysis, _advance_or_fail)
    advance_runs(site)


def advance(db: Session, analysis: Analysis) -> None:
    """Make jobs for the missing artifacts whose inputs exist, and notice the end. Raises if the analysis failed."""
    recipe = Recipe.model_validate(analysis.recipe) if analysis.recipe else _freeze_when_ready(db, analysis)
    if recipe is None:
        return
    plan = make_plan(db, recipe)
    if _retry_earlier_failures(db, analysis, plan):
        plan = make_plan(db, recipe)
    require_patients(plan.result.recipe.roster)
    done = {key for key, job in plan.jobs.items() if job.state == "done"} | plan.given
    if plan.result.profile in done:
        analysis.state, analysis.result = "done", with_kept(db, plan.result).model_dump(mode="json")
        analysis.finished_at = clock(db)
        for term in term_steps(db, analysis):
            jobs.ensure(db, term, analysis.cohort_id)
        request_comparisons(db, studies_with(db, analysis))
        return
    for step in plan.steps:
        if step.key not in plan.jobs and done.issuperset(step.inputs):
            plan.jobs[step.key] = jobs.request(db, step, analysis.cohort_id)
    db.flush()
    _raise_for_failures(plan)
    # Any other job first, since its failure should be told at once. Otherwise the slide that is last in the queue.
    others = (job for job in plan.jobs.values() if job.kind != EmbedSlide.kind)
    analysis.waits_for = last_under_way(others) or last_under_way(plan.jobs.values())


def _advance_or_fail(db: Session, analysis: Analysis) -> None:
    try:
        with db.begin_nested():
            advance(db, analysis)
    except SlideSageError as error:
        cancel(db, analysis, str(error))


def _freeze_when_ready(db: Session, analysis: Analysis) -> Recipe | None:
    """Once the files are checked, load the encoders. Once those are loaded, their weights are known."""
    checks = select(Job).where(Job.key.in_(check_keys(analysis)))
    for job in db.scalars(checks.where(Job.cause == "disk")).all():  # To go on would leave out a sound slide.
        if not jobs.failed_before(job, analysis.started_at):
            raise SlideSageError(job.error)
        jobs.retry(db, job)
    if last := db.scalar(checks.where(Job.state.in_(UNDER_WAY)).order_by(Job.turn.desc()).limit(1)):
        analysis.waits_for = last.key
        return None
    selection = select_inputs(db, analysis)
    freeze(analysis.cohort_id, selection, {})
    request = uuid.uuid5(analysis.id, str(analysis.started_at and analysis.started_at.timestamp()))
    steps = loading_steps(selection, request)
    analysis.encoder_keys = [step.key for step in steps.values()]
    found = jobs.jobs_by_key(db, analysis.encoder_keys)
    loading = [found.get(step.key) or jobs.request(db, step, analysis.cohort_id) for step in steps.values()]
    if error := next((job.error for job in loading if job.error), None):
        raise SlideSageError(error)
    if pending := [job for job in loading if job.state != "done"]:
        analysis.waits_for = pending[0].key
        return None
    recipe = freeze(analysis.cohort_id, selection, loaded_by(db, selection, steps))
    analysis.recipe = recipe.model_dump(mode="json")
    return recipe


def _retry_earlier_failures(db: Session, analysis: Analysis, plan: Plan) -> bool:
    """What was cancelled, or failed before this start, gets another chance."""
    retried = False
    for step in plan.steps:
        job = plan.jobs.get(step.key)
        if job and (job.state == "cancelled" or jobs.failed_before(job, analysis.started_at)):
            jobs.retry(db, job, step)
            retried = True
    return retried


def _raise_for_failures(plan: Plan) -> None:
    """A slide that fails does not stop the others, so its failure waits until they are through."""
    embedding = any(plan.jobs[step.key].state in UNDER_WAY for _, step in plan.embedding)
    emptied = sum(job.state == "rejected" for step in plan.limiting if (job := plan.jobs.get(step.key)))
    for step in plan.steps:
        if (job := plan.jobs.get(step.key)) and job.state == "failed" and step not in plan.indexing:
            if not isinstance(step, EmbedSlide):
                by_limit = f" The limit left out {counted(emptied, 'slide')}." if emptied else ""
                raise SlideSageError(f"{job.error}{by_limit}")
            if not embedding:
                raise SlideSageError(
                    f"The slide '{step.name}' failed. {job.error} Then resume, or leave the slide out."
                )
