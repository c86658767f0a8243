"""Which workers there are."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from slidesage_backend.encoders.service import Machine, record_machine, recorded_machine
from slidesage_backend.jobs.clock import clock
from slidesage_backend.operations.tables import Worker
from slidesage_backend.site import Site

_REMEMBERED = timedelta(hours=1)
"""So that an operator sees who has fallen silent."""


def report(site: Site, worker: Worker) -> None:
    """Estimates go by the fastest device that is present, whichever worker started last."""
    with site.writing() as db:
        worker.seen_at = clock(db)
        db.execute(delete(Worker).where(Worker.seen_at < worker.seen_at - _REMEMBERED))
        db.merge(worker)
        machines = [Machine(**other.machine) for other in present(db, site) if other.machine]
    fastest = max(machines, key=lambda machine: machine.gflops, default=None)
    if fastest and fastest != recorded_machine(site):
        record_machine(site, fastest)


def sign_off(site: Site, worker: Worker) -> None:
    with site.writing() as db:
        db.execute(delete(Worker).filter_by(id=worker.id))


def present(db: Session, site: Site) -> Sequence[Worker]:
    return db.scalars(select(Worker).where(Worker.seen_at > clock(db) - timedelta(seconds=site.settings.lease_s))).all()
