"""How far an analysis has got, stage by stage, and whether its result still fits its inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy.orm import Session

from slidesage.encoders.folders import find_encoder
from slidesage.errors import SlideSageError
from slidesage_backend.analyses.plan import Plan, latest_plan, make_plan
from slidesage_backend.analyses.recipe import Result, freeze
from slidesage_backend.analyses.selection import select_inputs
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import Step
from slidesage_backend.encoders.service import patches_per_second, recorded_machine
from slidesage_backend.jobs.service import jobs_by_key
from slidesage_backend.jobs.tables import Job
from slidesage_backend.site import Site
from slidesage_backend.slides.service import slides_of

StageState = Literal["waiting", "running", "done", "failed", "stopped"]


@dataclass(frozen=True)
class Stage:
    title: str
    state: StageState
    progress: float
    seconds_left: float | None
    detail: str | None


def stages(db: Session, site: Site, analysis: Analysis) -> list[Stage]:
    if analysis.encoder_key is None:
        return []
    plan = latest_plan(db, analysis)

    def jobs_of(*steps: Step) -> list[Job | None]:
        return [plan.jobs.get(step.key) for step in steps] if plan else []

    checks = [] if plan else [slide.survey.status != "checking" for slide in slides_of(db, analysis.cohort_id)]
    detail = None if all(checks) else f"{sum(checks):,} of {len(checks):,} slides"
    found = [
        Stage(
            "Checking slides",
            "done" if all(checks) else "running",
            1 if all(checks) else sum(checks) / len(checks),
            None,
            detail,
        ),
        _stage("Loading the encoder", [jobs_by_key(db, [analysis.encoder_key]).get(analysis.encoder_key)]),
        _stage("Reading concepts", jobs_of(*plan.concepts) if plan else [None]),
        _embedding(db, site, plan) if plan else _stage("Embedding patches", [None]),
        _stage("Training", jobs_of(plan.model) if plan else [None]),
        _stage("Explaining", jobs_of(plan.predictions, plan.profile) if plan else [None]),
    ]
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
    except SlideSageError:
        return True
    if selection.still_checking:
        return True
    plan = make_plan(db, freeze(analysis.cohort_id, selection, result.recipe.space.weights_sha256))
    then = result.profile, result.recipe.roster.members, result.recipe.time_unit
    return (plan.profile.key, plan.roster.members, selection.time_unit) != then


def _stage(title: str, jobs: Sequence[Job | None], weights: Sequence[float] | None = None) -> Stage:
    """A step that has no job yet is None."""
    weights = weights or [1.0] * len(jobs)
    shares = [1.0 if _is_over(job) else job.progress if job else 0.0 for job in jobs]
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


def _embedding(db: Session, site: Site, plan: Plan) -> Stage:
    recipe = plan.recipe
    jobs = [plan.jobs.get(step.key) for step in plan.features.values()]
    patches = [recipe.space.patch.count_in(recipe.sources[slide_id].tissue_mm2) for slide_id in plan.features]
    stage = replace(
        _stage("Embedding patches", jobs, patches), detail=f"{sum(map(_is_over, jobs)):,} of {len(jobs):,} slides"
    )
    if stage.state != "running":
        return stage
    try:
        rate = patches_per_second(db, recorded_machine(site), find_encoder(recipe.encoder))
    except SlideSageError:
        rate = None
    workers = max(1, sum(job is not None and job.state == "running" for job in jobs))
    return replace(stage, seconds_left=rate and (1 - stage.progress) * sum(patches) / rate / workers)


def _is_over(job: Job | None) -> bool:
    return job is not None and job.state in ("done", "rejected")
