"""A job's life: requested, claimed, kept alive, and published once."""

import shutil
import uuid
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import ColumnElement, and_, select, update
from sqlalchemy.orm import Session

from slidesage_backend.artifacts.morphometry_steps import OnSlide
from slidesage_backend.artifacts.steps import EmbedSlide, Step
from slidesage_backend.artifacts.tables import Artifact, ArtifactInput
from slidesage_backend.database import Json, in_runs
from slidesage_backend.jobs.clock import clock
from slidesage_backend.jobs.tables import UNDER_WAY, Cause, Checked, Job, JobState
from slidesage_backend.jobs.turns import line_up
from slidesage_backend.site import Site

MOST_CRASHES = 3
_REAL_PROGRESS = 0.002
_OF_ONE_SLIDE = {EmbedSlide.kind, *(step.kind for step in OnSlide.__subclasses__())}


@dataclass(frozen=True)
class Claim:
    job_id: uuid.UUID
    attempt: int
    kind: str
    key: str
    step: Json


@dataclass(frozen=True)
class Failure:
    cause: Cause
    message: str
    state: JobState = "failed"


def jobs_by_key(db: Session, keys: Iterable[str]) -> dict[str, Job]:
    return {job.key: job for run in in_runs(keys) for job in db.scalars(select(Job).where(Job.key.in_(run)))}


def rejections(db: Session) -> dict[str, str]:
    """Why each job that was rejected was, by key. They are few, so this is cheaper than asking for a cohort's keys."""
    return {key: error or "" for key, error in db.execute(select(Job.key, Job.error).filter_by(state="rejected"))}


def request(db: Session, step: Step, cohort_id: uuid.UUID | None = None) -> Job:
    """The step must have no job yet. The jobs of no cohort take their turns as if they were of one."""
    job = Job(kind=step.kind, key=step.key, queue=step.queue, step=step.model_dump(mode="json"), cohort_id=cohort_id)
    line_up(db, job)
    db.add(job)
    return job


def ensure(db: Session, step: Step, cohort_id: uuid.UUID | None = None) -> None:
    """Request it unless it is done or on its way."""
    if (job := jobs_by_key(db, [step.key]).get(step.key)) is None:
        request(db, step, cohort_id)
    elif job.state in ("failed", "cancelled"):
        retry(db, job, step)


def check_again(db: Session, row: Checked, step: Step) -> None:
    """Make the step the row's check, in place of any earlier one."""
    if row.check_key:
        cancel(db, [row.check_key])
    row.check_key = request(db, step, getattr(row, "cohort_id", None)).key
    db.add(row)
    db.flush()
    db.expire(row, ["check_job", "check_result"])


def retry(db: Session, job: Job, step: Step | None = None) -> None:
    """Give the step again where its inputs may have moved."""
    if step:
        job.step = step.model_dump(mode="json")
    if job.state != "queued":
        line_up(db, job)
    job.crashes = 0
    job.error = job.cause = job.failed_at = None


def failed_before(job: Job, start: datetime | None) -> bool:
    return bool(job.failed_at and start and job.failed_at < start)


def cancel(db: Session, keys: Collection[str]) -> None:
    """A worker learns of it at its next heartbeat."""
    cancelled = update(Job).where(Job.state.in_(UNDER_WAY)).values(state="cancelled")
    for run in in_runs(keys):
        db.execute(cancelled.where(Job.key.in_(run)).execution_options(synchronize_session="fetch"))


def claim(site: Site, job_id: uuid.UUID, worker_id: uuid.UUID | None = None) -> Claim | None:
    """None unless the job is waiting, so of the workers that go for it one gets it."""
    with site.writing() as db:
        job = db.get(Job, job_id)
        if job is None or job.state != "queued":
            return None
        job.state, job.attempt, job.seconds_left = "running", job.attempt + 1, None
        job.worker_id, job.lease_until = worker_id, clock(db) + timedelta(seconds=site.settings.lease_s)
        return Claim(job.id, job.attempt, job.kind, job.key, job.step)


def renew(site: Site, held: Claim, progress: float, seconds_left: float | None) -> bool:
    """False once the job was cancelled or handed to another worker."""
    with site.writing() as db:
        if job := _still_held(db, held):
            job.lease_until, job.seconds_left = clock(db) + timedelta(seconds=site.settings.lease_s), seconds_left
            if progress > job.progress + _REAL_PROGRESS:
                job.progress, job.crashes = progress, 0
        return job is not None


def publish(db: Session, site: Site, held: Claim, step: Step, folder: Path, summary: Json, seconds: float) -> bool:
    """Make `folder` the step's artifact, if the claim still holds."""
    job = _still_held(db, held)
    if job is None:
        return False
    destination = site.artifact(held.key)
    destination.parent.mkdir(exist_ok=True)
    shutil.rmtree(destination, ignore_errors=True)  # Left by a worker that died between the rename and the commit.
    folder.rename(destination)
    job.state, job.progress, job.seconds_left = "done", 1.0, None
    db.add(Artifact(key=held.key, kind=held.kind, summary=summary, seconds=seconds))
    db.flush()
    db.add_all(ArtifactInput(artifact_key=held.key, input_key=key) for key in set(step.inputs))
    return True


def give_up(site: Site, held: Claim, failure: Failure | None) -> None:
    """Without a failure, the job goes back to its place in the queue."""
    with site.writing() as db:
        if (job := _still_held(db, held)) and failure:
            _fail(db, job, failure)
        elif job:
            job.state = "queued"


def expired(before: datetime) -> ColumnElement[bool]:
    return and_(Job.state == "running", Job.lease_until < before)


def reclaim(db: Session, job: Job) -> None:
    """Queue the job of a silent worker again, unless it keeps killing whoever takes it."""
    job.crashes += 1
    if job.crashes < MOST_CRASHES:
        line_up(db, job)
    else:
        why = f"The worker stopped {MOST_CRASHES} times at this point, perhaps for lack of memory or on a damaged file."
        _fail(db, job, Failure("crash", why, "rejected" if job.kind in _OF_ONE_SLIDE else "failed"))


def _fail(db: Session, job: Job, failure: Failure) -> None:
    job.state, job.cause, job.error, job.failed_at = failure.state, failure.cause, failure.message, clock(db)


def _still_held(db: Session, held: Claim) -> Job | None:
    return db.scalar(select(Job).where(Job.id == held.job_id, Job.attempt == held.attempt, Job.state == "running"))
