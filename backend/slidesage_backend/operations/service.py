"""The state of the workers and the queues. An administrator is no member of every cohort, so nothing here names one."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from slidesage_backend.accounts.tables import User
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.jobs.clock import clock
from slidesage_backend.jobs.tables import QUEUES, Job
from slidesage_backend.operations.schemas import FailureOut, QueueOut, WorkerOut, WorkOut
from slidesage_backend.operations.tables import Worker
from slidesage_backend.operations.workers import present
from slidesage_backend.site import Site

_MOST_FAILURES = 100


def workers(db: Session, site: Site) -> list[WorkerOut]:
    here = present(db, site)
    held = {job.worker_id: WorkOut.model_validate(job) for job in db.scalars(select(Job).filter_by(state="running"))}
    found = [
        WorkerOut(
            **{name: getattr(worker, name) for name in ("id", "host", "pid", "queues", "seen_at")},
            device=worker.machine["device"] if worker.machine else None,
            present=worker in here,
            job=held.get(worker.id),
        )
        for worker in db.scalars(select(Worker))
    ]
    return sorted(found, key=lambda worker: (not worker.present, worker.host, worker.queues, worker.pid))


def queues(db: Session, site: Site) -> list[QueueOut]:
    here, moment = present(db, site), clock(db)

    def described(name: str) -> QueueOut:
        figures = select(func.count(), func.count(Job.cohort_id.distinct()), func.min(Job.created_at))
        waiting, cohorts, oldest = db.execute(figures.where(Job.state == "queued", Job.queue == name)).one()
        return QueueOut(
            name=name,
            waiting=waiting,
            running=db.scalar(select(func.count()).where(Job.state == "running", Job.queue == name)) or 0,
            cohorts=cohorts,
            waiting_s=max(0, (moment - oldest).total_seconds()) if waiting else 0,
            workers=sum(name in worker.queues for worker in here),
        )

    return [described(name) for name in QUEUES]


def latest_failures(db: Session) -> list[FailureOut]:
    maker = select(User.name).join(Cohort, Cohort.owner_id == User.id).where(Cohort.id == Job.cohort_id)
    person = maker.scalar_subquery().label("person")
    query = select(Job.key, Job.kind, Job.cause, Job.failed_at, Job.attempt.label("attempts"), person)
    latest = query.where(Job.failed_at.is_not(None)).order_by(Job.failed_at.desc()).limit(_MOST_FAILURES)
    return [FailureOut.model_validate(row) for row in db.execute(latest)]


def failures_by_cause(db: Session) -> dict[str, int]:
    counts = db.execute(select(Job.cause, func.count()).where(Job.failed_at.is_not(None)).group_by(Job.cause))
    return {cause or "unknown": count for cause, count in counts}
