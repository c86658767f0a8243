"""Starting, advancing and cancelling. `next_moves` decides what runs next."""

import uuid
from collections.abc import Collection, Iterable
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.wording import counted
from slidesage_backend.analyses.freezing import towards_recipe
from slidesage_backend.analyses.plan import Plan, keys_wanted_by, latest_plan, make_plan
from slidesage_backend.analyses.recipe import Recipe, freeze, require_patients
from slidesage_backend.analyses.selection import Selection
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import EmbedSlide, Step
from slidesage_backend.encoders.service import require_weights
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.clock import clock
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.jobs.waiting import Move, advance_each, fail_unexpectedly, last_under_way
from slidesage_backend.limits.record import with_kept
from slidesage_backend.runs.kinds import advance_runs
from slidesage_backend.site import Site
from slidesage_backend.slides.service import survey_changed
from slidesage_backend.studies.comparisons import request_comparisons, studies_with
from slidesage_backend.tries.service import term_steps

_JOBS_A_MOVE = 1_000


def check_ready(site: Site, cohort_id: uuid.UUID, selection: Selection) -> None:
    """Raise for whatever can be seen to fail before any long work starts. It may ask the model hub."""
    freeze(cohort_id, selection, {})
    for spec in selection.encoders:
        require_weights(site, spec)


def start(db: Session, site: Site, analysis: Analysis, changed: Collection[uuid.UUID] | None = None) -> None:
    """Also resumes and updates: what was computed before has the same key, and is not computed again.

    `changed` is from `changed_slides`. Without it, every slide's files are looked at while others wait to write.
    """
    if analysis.state == "running":
        return
    survey_changed(db, site, analysis.cohort_id, changed)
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
            found = plan.jobs(db)
            for step in plan.steps:
                if step.key in unwanted and (job := found.get(step.key)) and job.state == "queued":
                    jobs.retry(db, job, step)  # So that it reads the other's copy of the slide: this one may go.
            unwanted -= set(plan.result.keys)
    jobs.cancel(db, unwanted)


def advance_all(site: Site) -> None:
    advance_each(site, Analysis, next_moves, _fail)
    advance_runs(site)


def next_moves(site: Site, analysis_id: uuid.UUID) -> list[Move[Analysis]]:
    """All that is slow, which is choosing the inputs and planning, happens here and not in the moves."""
    with site.reading() as db:
        recipe, rejected = db.get_one(Analysis, analysis_id).recipe, jobs.rejections(db)
    if recipe is None:
        return [towards_recipe(site, analysis_id)]
    plan = make_plan(Recipe.model_validate(recipe), rejected)
    # These wait for no other step, and no rejection changes them. The last few are left to `advance`.
    first = [*plan.concepts, *(step for _, step in plan.embedding)] if plan.embedding else []
    starts = range(0, len(first) - _JOBS_A_MOVE, _JOBS_A_MOVE)
    return [*(partial(_queue, steps=first[n : n + _JOBS_A_MOVE]) for n in starts), partial(advance, plan=plan)]


def advance(db: Session, analysis: Analysis, plan: Plan) -> bool:
    """Make jobs for the missing artifacts whose inputs exist, and notice the end. Raises if the analysis failed.

    True where it has to be planned anew first.
    """
    found = plan.jobs(db)
    _retry_earlier_failures(db, analysis, plan.steps, found)
    if not plan.holds(db):
        return True
    require_patients(plan.result.recipe.roster)
    done = {key for key, job in found.items() if job.state == "done"} | plan.given
    if plan.result.profile in done:
        analysis.state, analysis.result = "done", with_kept(db, plan.result).model_dump(mode="json")
        analysis.finished_at = clock(db)
        for term in term_steps(db, analysis):
            jobs.ensure(db, term, analysis.cohort_id)
        request_comparisons(db, studies_with(db, analysis))
        return False
    _request_missing(db, analysis, (step for step in plan.steps if done.issuperset(step.inputs)), found)
    db.flush()
    _raise_for_failures(plan, found)
    # Any other job first, since its failure should be told at once. Otherwise the slide that is last in the queue.
    others = (job for job in found.values() if job.kind != EmbedSlide.kind)
    analysis.waits_for = last_under_way(others) or last_under_way(found.values())
    return False


def _queue(db: Session, analysis: Analysis, steps: list[Step]) -> bool:
    """Part of a large cohort, so that others can write in between."""
    found = jobs.jobs_by_key(db, (step.key for step in steps))
    _retry_earlier_failures(db, analysis, steps, found)
    _request_missing(db, analysis, steps, found)
    return True


def _request_missing(db: Session, analysis: Analysis, steps: Iterable[Step], found: dict[str, Job]) -> None:
    for step in steps:
        if step.key not in found:
            found[step.key] = jobs.request(db, step, analysis.cohort_id)


def _fail(db: Session, analysis: Analysis, error: Exception) -> None:
    if isinstance(error, SlideSageError):
        cancel(db, analysis, str(error))
    else:
        fail_unexpectedly(db, analysis, error)


def _retry_earlier_failures(db: Session, analysis: Analysis, steps: list[Step], found: dict[str, Job]) -> None:
    """What was cancelled, or failed before this start, gets another chance."""
    for step in steps:
        job = found.get(step.key)
        if job and (job.state == "cancelled" or jobs.failed_before(job, analysis.started_at)):
            jobs.retry(db, job, step)


def _raise_for_failures(plan: Plan, found: dict[str, Job]) -> None:
    """A slide that fails does not stop the others, so its failure waits until they are through."""
    embedding = any(found[step.key].state in UNDER_WAY for _, step in plan.embedding)
    emptied = sum(step.key in plan.rejected for step in plan.limiting)
    for step in plan.needed:
        if (job := found.get(step.key)) and job.state == "failed":
            if not isinstance(step, EmbedSlide):
                by_limit = f" The limit left out {counted(emptied, 'slide')}." if emptied else ""
                raise SlideSageError(f"{job.error}{by_limit}")
            if not embedding:
                raise SlideSageError(
                    f"The slide '{step.name}' failed. {job.error} Then resume, or leave the slide out."
                )
