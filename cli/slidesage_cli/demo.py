"""`slidesage demo`."""

import uuid
from pathlib import Path

from sqlalchemy import select

from slidesage.errors import SlideSageError
from slidesage.simulation.cohort import real_tiles
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.analyses import orchestration
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.example.service import open_example
from slidesage_backend.jobs.tables import Job
from slidesage_backend.site import Site
from slidesage_cli.display import console
from slidesage_cli.in_process import run_analyses, write_results
from slidesage_worker.loaded import measure_machine


def begin_example(site: Site, patients: int, seed: int, tiles: Path | None) -> uuid.UUID:
    if tiles:
        real_tiles(tiles)  # A folder that will not do is refused here, and not by a worker.
    with site.writing() as db:
        user_id = owner_id(db)
    cohort = open_example(site, user_id, patients, seed, tiles and tiles.resolve())
    with site.writing() as db:
        for analysis in all_within(db, cohort.id, Analysis)[:1]:
            if analysis.state != "done":
                orchestration.start(db, site, analysis)
    return cohort.id


def finish_example(site: Site, cohort_id: uuid.UUID, out: Path) -> None:
    console.print("Drawing a simulated cohort.")
    measure_machine(site)
    run_analyses(site, cohort_id)
    with site.reading() as db:
        analyses = all_within(db, cohort_id, Analysis)
        if not analyses:
            error = db.scalar(select(Job.error).where(Job.key == db.get_one(Cohort, cohort_id).simulation_key))
            raise SlideSageError(error or "The example's analysis was deleted. Choose another --out.")
    write_results(site, analyses[0].id, out)
