"""Starting, advancing and cancelling a run, and saying how far it has got."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from pydantic import BaseModel
from sqlalchemy.orm import Session

from slidesage_backend.analyses.status import Stage, StageState
from slidesage_backend.artifacts.steps import Step
from slidesage_backend.database import Json
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.clock import clock
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.jobs.waiting import last_under_way
from slidesage_backend.runs.plans import Phase, Plan
from slidesage_backend.runs.tables import Run

Kind = TypeVar("Kind", bound=Run)

_OVER = ("done", "rejected")


def start(db: Session, run: Run, recipe: BaseModel, reads: Sequence[str]) -> None:
    """Also resumes and updates: what was computed before has the same key. `reads` are kept from being cleaned up."""
    if run.state != "running":
        run.state, run.error, run.started_at, run.waits_for = "running", None, clock(db), None
        run.recipe, run.wanted_keys = recipe.model_dump(mode="json"), sorted({*(run.wanted_keys or []), *reads})
        db.add(run)
        db.flush()


def cancel(db: Session, run: Kind, plan_of: Callable[[Session, Kind], Plan]) -> None:
    """Whatever else needs one of its jobs takes that up again when it is next advanced."""
    if run.state == "running":
        run.state = "cancelled"
        jobs.cancel(db, [step.key for _, steps, _ in _reached(db, plan_of(db, run)) for step in steps])


def advance(db: Session, run: Run, plan: Plan) -> None:
    """Make the jobs of the first phase that is not over, and notice the end or a failure."""
    keys = set[str]()
    for phase, steps, found in _reached(db, plan):
        keys.update(key for step in steps for key in (step.key, *step.inputs))
        run.wanted_keys = sorted({*run.wanted_keys, *keys})
        for step in steps:
            if (job := found.get(step.key)) is None:
                found[step.key] = jobs.request(db, step, run.cohort_id)
            elif job.state == "cancelled" or jobs.failed_before(job, run.started_at):
                jobs.retry(db, job, step)
        db.flush()
        if not _is_over(steps, found):
            run.waits_for = last_under_way(found.values())
            if error := _failure(phase, steps, found):
                run.state, run.error = "failed", error
            return
    run.state, run.result = "done", plan.result().model_dump(mode="json")
    run.wanted_keys = run.result_keys = sorted(keys)


def status(db: Session, run: Kind, plan_of: Callable[[Session, Kind], Plan]) -> Json:
    """The fields of `RunOut` that every kind of run fills alike."""
    stages = []
    if run.state not in ("new", "done"):
        plan = plan_of(db, run)
        stages = [_stage(run, *phase) for phase in _reached(db, plan)]
        stages += [Stage(phase.title, "waiting", 0, None, None) for phase in plan.phases[len(stages) :]]
    key = hashlib.sha256(json.dumps(run.result).encode()).hexdigest()[:16] if run.result else None
    return {"state": run.state, "error": run.error, "stages": stages, "result_key": key}


def _reached(db: Session, plan: Plan) -> Iterator[tuple[Phase, Sequence[Step], dict[str, Job]]]:
    """The phases that are over and the one after them, with their steps, and with the jobs that those have."""
    for phase in plan.phases:
        steps = list({step.key: step for step in phase.steps()}.values())
        yield phase, steps, (found := jobs.jobs_by_key(db, (step.key for step in steps)))
        if not _is_over(steps, found):
            return


def _is_over(steps: Sequence[Step], found: dict[str, Job]) -> bool:
    return len(found) == len(steps) and all(job.state in _OVER for job in found.values())


def _failure(phase: Phase, steps: Sequence[Step], found: dict[str, Job]) -> str | None:
    """A slide that fails does not stop the others, so its failure waits until they are through."""
    failed = next((step for step in steps if found[step.key].state == "failed"), None)
    if failed is None or any(job.state in UNDER_WAY for job in found.values()):
        return None
    slide = f"The slide '{dict(failed)['name']}' failed. " if phase.of_slides else ""
    return f"{slide}{found[failed.key].error}"


def _stage(run: Run, phase: Phase, steps: Sequence[Step], found: dict[str, Job]) -> Stage:
    over = sum(job.state in _OVER for job in found.values())
    detail = f"{over:,} of {len(steps):,} slides" if phase.of_slides else None
    if over == len(steps):
        return Stage(phase.title, "done", 1, None, detail)
    progress = (over + sum(job.progress for job in found.values() if job.state not in _OVER)) / len(steps)
    state: StageState = "running" if run.state == "running" else "failed" if run.state == "failed" else "stopped"
    alone = next(iter(found.values())) if len(found) == len(steps) == 1 and state == "running" else None
    return Stage(phase.title, state, progress, alone.seconds_left if alone else None, detail)
