"""Workers and jobs in the states that an operator meets."""

import uuid
from dataclasses import asdict
from datetime import timedelta

from sqlalchemy import update

from slidesage_backend.database import now
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.turns import next_queued
from slidesage_backend.operations.tables import Worker
from slidesage_backend.operations.workers import report
from slidesage_worker.runner import run_job

NAME = "Mustermann-1961"


def reporting(site, queue, host="gpu-1", machine=None):
    worker = Worker(id=uuid.uuid4(), host=host, pid=7, queues=[queue], machine=machine and asdict(machine))
    report(site, worker)
    return worker


def add_slides(api, inbox, count):
    for number in range(count):
        (inbox / f"{NAME}-{number}.svs").write_bytes(b"II*\0")
    api.post(f"/cohorts/{(cohort := api.new_cohort(NAME))}/slides", paths=[str(inbox)])
    return cohort


def keep_busy(api, inbox):
    """A cohort of whose checks one has failed, one is under way and two wait. The heavy worker has fallen silent."""
    site, cohort = api.site, add_slides(api, inbox, 4)

    def first_job():
        with site.reading() as db:
            return next_queued(db)

    for file in inbox.iterdir():
        file.unlink()
    run_job(site, first_job())
    silent, busy = reporting(site, "heavy"), reporting(site, "checks")
    with site.writing() as db:
        db.execute(update(Worker).filter_by(id=silent.id).values(seen_at=now() - timedelta(minutes=5)))
    jobs.renew(site, jobs.claim(site, first_job(), busy.id), 0.4, None)
    return cohort
