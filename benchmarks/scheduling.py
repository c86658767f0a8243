"""What a job costs beside its own work, and how long planning takes, while a large cohort is analysed."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.cohorts import register_copies
from benchmarks.serving import open_laptop, write_encoder
from slidesage.outcomes.reading import read_outcomes
from slidesage.outcomes.tables import read_table
from slidesage.simulation.cohort import MAPPING
from slidesage.simulation.drawing import draw_tile
from slidesage.simulation.slide_files import write_slide
from slidesage_backend.analyses import orchestration
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import Step
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.sweeper import sweep
from slidesage_backend.jobs.turns import next_queued
from slidesage_backend.outcomes.service import confirm, store_table
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.site import Site


def start_analysis(folder: Path, slides: int) -> Site:
    random, site = np.random.default_rng(0), open_laptop(folder)
    tissue = np.vstack([np.hstack([draw_tile("tumour", random) for _ in range(6)]) for _ in range(4)])
    write_slide(source := folder / "first.tiff", np.pad(tissue, ((200,), (200,), (0,)), constant_values=243), 0.5)
    write_encoder(folder / "encoder", layers=1)
    cohort = register_copies(site, source, {"Large": slides})["Large"]
    rows = (f"{name},{1 + number % 60},{number % 2}" for number, name in enumerate(cohort.names))
    content = "\n".join(["patient,months,died", *rows]).encode()
    with site.writing() as db:
        table = store_table(db, site, cohort.cohort_id, "outcomes.csv", content)
        outcomes = OutcomeSet(cohort_id=cohort.cohort_id, name="Survival")
        confirm(db, outcomes, table, MAPPING, read_outcomes(read_table(content), MAPPING))
        db.add(analysis := Analysis(cohort_id=cohort.cohort_id, outcome_set_id=outcomes.id, name="Large"))
        analysis.settings = AnalysisSettings(encoder=str(folder / "encoder"), quick=True)
        orchestration.start(db, site, analysis)
    return site


def take_next(site: Site) -> jobs.Claim:
    with site.reading() as db:
        job_id = next_queued(db)
    held = job_id and jobs.claim(site, job_id)
    assert held
    return held


def finish_next(site: Site) -> None:
    """All that a worker does for a job but the work."""
    held = take_next(site)
    (out := site.scratch(held.key)).mkdir(parents=True)
    with site.writing() as db:
        jobs.publish(db, site, held, Step(), out, {"weights_sha256": "0" * 64}, 0)
    orchestration.advance_all(site)


def plan_again(site: Site) -> None:
    with site.writing() as db:
        db.query(Analysis).one().waits_for = None
    sweep(site)


def milliseconds(action: Callable[[Site], None], site: Site, times: int) -> float:
    def once() -> float:
        started = time.process_time()
        action(site)
        return 1000 * (time.process_time() - started)

    return median(once() for _ in range(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slides", type=int, default=10_000)
    with tempfile.TemporaryDirectory() as folder:
        site = start_analysis(Path(folder), slides := parser.parse_args().slides)
        print(f"One analysis of {slides:,} slides on SQLite, in milliseconds of processor time")
        for title, action, times in (
            ("Choosing the inputs, once", sweep, 1),
            ("Planning and queueing every slide, once", finish_next, 1),
            ("Each job: taking it, publishing it and advancing (target: 50)", finish_next, 50),
            ("Each sweep (target: 10)", sweep, 50),
            ("Planning again, at the end of each stage", plan_again, 1),
        ):
            print(f"{milliseconds(action, site, times):8.1f}  {title}", flush=True)


if __name__ == "__main__":
    main()
