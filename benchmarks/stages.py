"""Time and peak memory of each stage of the example. Each stage runs in a fresh process, so its peak is its own."""

import multiprocessing
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from sqlalchemy import func, select

from slidesage.simulation.cohort import PATIENTS
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.jobs.tables import Job
from slidesage_backend.jobs.turns import next_queued
from slidesage_backend.site import Site
from slidesage_cli.demo import begin_example
from slidesage_cli.opening import open_output
from slidesage_worker.runner import run_job


def next_job(site: Site) -> Job | None:
    with site.reading() as db:
        return db.get(Job, job_id) if (job_id := next_queued(db)) else None


def run_stage(out: Path, kind: str) -> float:
    """Returns the peak in MB, as Linux counts it."""
    site = open_output(out, None)
    while (job := next_job(site)) and job.kind == kind:
        run_job(site, job.id)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        site = open_output(out := Path(folder), None)
        begin_example(site, PATIENTS, seed=0, tiles=None)
        print(f"{'stage':12} {'jobs':>5} {'seconds':>8} {'peak MB':>8}")
        while job := next_job(site):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                peak = process.submit(run_stage, out, job.kind).result()
            with site.reading() as db:
                jobs, seconds = db.execute(
                    select(func.count(), func.sum(Artifact.seconds)).filter_by(kind=job.kind)
                ).one()
            print(f"{job.kind:12} {jobs:5} {seconds:8.1f} {peak:8.0f}", flush=True)


if __name__ == "__main__":
    main()
