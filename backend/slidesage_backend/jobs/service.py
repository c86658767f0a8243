"""A job's life: requested, claimed, kept alive, and published once."""

import shutil
import uuid
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from slidesage_backend.artifacts.steps import Step
from slidesage_backend.artifacts.tables import Artifact, ArtifactInput
from slidesage_backend.database import Json, now
from slidesage_backend.jobs.tables import UNDER_WAY, Checked, Job, JobState
from slidesage_backend.site import Site

MOST_CRASHES = 3
_KEYS_PER_QUERY = 10_000
_REAL_PROGRESS = 0.002


@dataclass(frozen=True)
class Claim:
    job_id: uuid.UUID
    attempt: int
    kind: str
    key: str
    step: Json


def jobs_by_key(db: Session, keys: Iterable[str]) -> dict[str, Job]:
    wanted = list(keys)
    runs = (wanted[start : start + _KEYS_PER_QUERY] for start in range(0, len(wanted), _KEYS_PER_QUERY))
    return {job.key: job for run in runs for job in db.scalars(select(Job).where(Job.key.in_(run)))}


def request(db: Session, step: Step) -> Job:
    """The step must have no job yet."""
    db.add(job := Job(kind=step.kind, key=step.key, queue=step.queue, step=step.model_dump(mode="json")))
    return job


def ensure(db: Session, step: Step) -> None:
    """Request it unless it is done or on its way."""
    if (job := jobs_by_key(db, [step.key]).get(step.key)) is None:
        request(db, step)
    elif job.state in ("failed", "cancelled"):
        retry(job, step)


def check_again(db: Session, row: Checked, step: Step) -> None:
    """Make the step the row's check, in place of any earlier one."""
    if row.check_key:
        cancel(db, [row.check_key])
    row.check_key = request(db, step).key
    db.add(row)
    db.flush()
    db.expire(row, ["check_job", "check_result"])


def retry(job: Job, step: Step) -> None:
    """The step is given again because its inputs may have moved."""
    job.state, job.step, job.crashes = "queued", step.model_dump(mode="json"), 0
    job.sent_at = job.error = job.failed_at = None


def cancel(db: Session, keys: Collection[str]) -> None:
    """A worker learns of it at its next heartbeat."""
    for job in jobs_by_key(db, keys).values():
        if job.state in UNDER_WAY:
            job.state = "cancelled"


def next_queued(db: Session) -> uuid.UUID | None:
    return db.scalar(select(Job.id).where(Job.state == "queued").order_by(Job.created_at).limit(1))


def claim(site: Site, job_id: uuid.UUID) -> Claim | None:
    """None unless the job is waiting, so a message that arrives twice does no harm."""
    with site.writing() as db:
        job = db.get(Job, job_id)
        if job is None or job.state != "queued":
            return None
        job.state, job.attempt, job.seconds_left = "running", job.attempt + 1, None
        job.lease_until = now() + timedelta(seconds=site.settings.lease_s)
        return Claim(job.id, job.attempt, job.kind, job.key, job.step)


def renew(site: Site, held: Claim, progress: float, seconds_left: float | None) -> bool:
    """False once the job was cancelled or handed to another worker."""
    with site.writing() as db:
        if job := _still_held(db, held):
            job.lease_until, job.seconds_left = now() + timedelta(seconds=site.settings.lease_s), seconds_left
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


def give_up(db: Session, held: Claim, state: JobState, error: str | None = None) -> None:
    if job := _still_held(db, held):
        job.state, job.error, job.sent_at, job.failed_at = state, error, None, now() if error else None


def reclaim_expired(db: Session) -> None:
    """Queue the jobs of silent workers again, unless they keep killing whoever takes them."""
    expired = update(Job).where(Job.state == "running", Job.lease_until < now())
    message = f"The worker stopped {MOST_CRASHES} times at this point, perhaps for lack of memory or on a damaged file."
    db.execute(expired.where(Job.crashes + 1 >= MOST_CRASHES).values(state="failed", error=message, failed_at=now()))
    db.execute(expired.values(state="queued", sent_at=None, crashes=Job.crashes + 1))


def _still_held(db: Session, held: Claim) -> Job | None:
    return db.scalar(select(Job).where(Job.id == held.job_id, Job.attempt == held.attempt, Job.state == "running"))
