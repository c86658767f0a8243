"""How far an analysis has got, stage by stage, and whether its result still fits its inputs."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy.orm import Session

from slidesage.encoders.folders import find_encoder
from slidesage.encoders.precision import Precision
from slidesage.errors import SlideSageError
from slidesage_backend.analyses.checks import checks_done
from slidesage_backend.analyses.estimates import patches_in
from slidesage_backend.analyses.plan import Plan, latest_plan, make_plan
from slidesage_backend.analyses.recipe import Result, freeze
from slidesage_backend.analyses.selection import select_inputs
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import Step
from slidesage_backend.encoders.service import patches_per_second, recorded_machine
from slidesage_backend.jobs.service import jobs_by_key, rejections
from slidesage_backend.jobs.tables import Job
from slidesage_backend.limits.settings import Limit
from slidesage_backend.site import Site

StageState = Literal["waiting", "running", "done", "failed", "stopped"]


@dataclass(frozen=True)
class Stage:
    title: str
    state: StageState
    progress: float
    seconds_left: float | None
    detail: str | None


def stages(db: Session, site: Site, analysis: Analysis) -> list[Stage]:
    if analysis.started_at is None:
        return []
    plan, settings = latest_plan(db, analysis), analysis.settings
    jobs = plan.jobs(db) if plan else {}

    def stage(title: str, steps: Callable[[Plan], Sequence[Step]]) -> Stage:
        return _stage(title, [jobs.get(step.key) for step in steps(plan)] if plan else [None])

    checked, files = (1, 1) if plan else checks_done(db, analysis)
    checking = Stage("Importing features" if settings.features else "Checking slides", "done", 1, None, None)
    if checked < files:
        checking = replace(
            checking, state="running", progress=checked / files, detail=f"{checked:,} of {files:,} files"
        )
    loading: list[Job | None] = [*jobs_by_key(db, analysis.encoder_keys).values()]
    found = [
        checking,
        _stage("Loading the encoder", loading if loading or plan else [None]),
        stage("Reading concepts", lambda plan: plan.concepts),
    ]
    if settings.features is None or settings.concept_encoder:
        found.append(_embedding(db, site, plan, jobs) if plan else _stage("Embedding patches", [None]))
    if plan.limiting if plan else settings.limit != Limit():
        found.append(stage("Choosing patches", lambda plan: plan.limiting))
    found.append(stage("Applying the model" if settings.model else "Training", lambda plan: plan.predicting[:1]))
    if settings.sites_apart and not settings.model:
        found.append(stage("Training on shuffled outcomes", lambda plan: plan.by_chance))
    found.append(stage("Explaining", lambda plan: [*plan.predicting[1:], *plan.explaining]))
    if analysis.state == "running":
        return found
    return [replace(s, state="stopped", seconds_left=None) if s.state == "running" else s for s in found]


def is_out_of_date(db: Session, analysis: Analysis) -> bool:
    """Whether starting again would give another result, or the same one for other names."""
    if not analysis.result:
        return False
    result = Result.model_validate(analysis.result)
    try:
        selection = select_inputs(db, analysis)
        if selection.still_checking:
            return True
        fresh = make_plan(freeze(analysis.cohort_id, selection, result.recipe.loaded), rejections(db)).result
    except SlideSageError:
        return True

    def shown(one: Result) -> object:
        slides = [source.scan and source.scan.id for source in one.recipe.sources.values()]
        return one.profile, one.recipe.roster.members, one.recipe.time_unit, set(slides)

    return shown(fresh) != shown(result)


def _stage(title: str, jobs: Sequence[Job | None], weights: Sequence[float] | None = None) -> Stage:
    """A step that has no job yet is None."""
    weights = weights or [1.0] * len(jobs)
    shares = [_share(job) for job in jobs]
    progress = sum(share * weight for share, weight in zip(shares, weights, strict=True)) / sum(weights) if jobs else 1
    states = {job.state for job in jobs if job}
    state: StageState = "waiting"
    if all(map(_is_over, jobs)):
        state = "done"
    elif "failed" in states and not states & {"running", "queued"}:
        state = "failed"
    elif "running" in states or (progress and states & {"queued", "cancelled"}):
        state = "running"
    left = max((job.seconds_left for job in jobs if job and job.state == "running" and job.seconds_left), default=None)
    return Stage(title, state, progress, left, None)


def _embedding(db: Session, site: Site, plan: Plan, found: dict[str, Job]) -> Stage:
    jobs = [found.get(step.key) for _, step in plan.embedding]
    patches = [patches_in(plan.recipe.sources[source], step) for source, step in plan.embedding]
    detail = f"{sum(map(_is_over, jobs)):,} of {len(jobs):,} slides"
    stage = replace(_stage("Embedding patches", jobs, patches), detail=detail)
    if stage.state != "running":
        return stage
    left = Counter[tuple[str, Precision]]()
    for (_, step), job, count in zip(plan.embedding, jobs, patches, strict=True):
        left[step.encoder, step.space.precision] += round(count * (1 - _share(job)))
    try:
        rates = {how: patches_per_second(db, recorded_machine(site), find_encoder(how[0]), how[1]) for how in left}
    except SlideSageError:
        return stage
    workers = max(1, sum(job is not None and job.state == "running" for job in jobs))
    return replace(stage, seconds_left=sum(left[how] / rate for how, rate in rates.items() if rate) / workers or None)


def _share(job: Job | None) -> float:
    return 1.0 if _is_over(job) else job.progress if job else 0.0


def _is_over(job: Job | None) -> bool:
    return job is not None and job.state in ("done", "rejected")
