"""Running a data folder's jobs in this process, and writing an analysis's results out."""

import signal
import threading
import time
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from slidesage.encoders.catalogue import LIGHT_ENCODER
from slidesage.errors import SlideSageError
from slidesage.figures.concepts import describe
from slidesage.findings import Findings
from slidesage.wording import counted
from slidesage_backend.analyses.estimates import estimate
from slidesage_backend.analyses.selection import select_inputs
from slidesage_backend.analyses.status import Stage, stages
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.encoders.service import recorded_machine
from slidesage_backend.jobs.sweeper import sweep
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.jobs.turns import next_queued
from slidesage_backend.results.downloads import downloads
from slidesage_backend.results.service import results_of
from slidesage_backend.site import Site
from slidesage_cli.display import console, progress_display
from slidesage_cli.writing import write_files
from slidesage_worker.runner import run_job

ALWAYS_WRITTEN = {"report.html", "summary.json", "predictions.csv", "concepts.csv", "tables.xlsx", "model.zip"}
_MOST_LISTED = 10


def run_jobs(site: Site) -> None:
    """Until none is left. One that a killed process still holds is taken over when its lease ends."""
    while True:
        with site.reading() as db:
            job_id = next_queued(db)
        if job_id:
            run_job(site, job_id)
            continue
        sweep(site)
        with site.reading() as db:
            if not db.scalar(select(func.count()).where(Job.state.in_(UNDER_WAY))):
                return
        time.sleep(0.2)


def run_showing(site: Site, stages: Callable[[Session], Iterable[Stage]]) -> None:
    """Run the jobs that there are, and show these stages meanwhile. A SIGTERM hands the running job back."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    over = threading.Event()

    def watch() -> None:
        with progress_display() as show:
            last = False
            while not last:
                last = over.wait(1)
                with site.reading() as db:
                    begun = [stage for stage in stages(db) if stage.state in ("running", "done")]
                for stage in begun:
                    show(stage.title, stage.progress, stage.detail, stage.seconds_left)

    (thread := threading.Thread(target=watch, daemon=True)).start()
    try:
        run_jobs(site)
    finally:
        over.set()
        thread.join()


def run_analyses(site: Site, cohort_id: uuid.UUID) -> None:
    """Say what the work will cost, once that is known."""
    estimated = False

    def of_cohort(db: Session) -> list[Stage]:
        nonlocal estimated
        analyses = all_within(db, cohort_id, Analysis)
        if not estimated and (ready := next((a for a in analyses if a.state == "running" and a.encoder_keys), None)):
            estimated = True
            with suppress(SlideSageError):
                console.print(_cost(db, site, ready))
        return [stage for analysis in analyses for stage in stages(db, site, analysis)]

    run_showing(site, of_cohort)


def _cost(db: Session, site: Site, analysis: Analysis) -> str:
    machine, selection = recorded_machine(site), select_inputs(db, analysis)
    cost = estimate(db, machine, selection)
    duration = timedelta(seconds=round(cost.embedding_s or 0))
    sentence = (
        f"Embedding {cost.patches_to_embed:,} patches will take about {duration}, and {cost.disk_bytes / 1e6:,.0f} MB."
    )
    if machine and not machine.is_gpu and duration > timedelta(hours=1):
        sentence += f" Without a GPU, consider a light encoder such as {LIGHT_ENCODER}, or --first-look 200."
    return sentence


def write_results(site: Site, analysis_id: uuid.UUID, out: Path, spared: Path | None = None) -> None:
    with site.reading() as db:
        analysis = db.get_one(Analysis, analysis_id)
        if analysis.state != "done":
            raise SlideSageError(analysis.error or "The analysis was cancelled. Run the command again to resume it.")
        results = results_of(db, site, analysis)
    write_files(out, downloads(results), "run", ALWAYS_WRITTEN, spared)
    _warn(results.findings)
    for sentence in (*results.findings.warnings, *results.clinic.problems):
        console.print(sentence)
    print(_summary(results.findings))
    print(f"\nThe report is {out / 'report.html'}. For maps, run: slidesage serve --data-dir {out / '.slidesage'}")


def _warn(findings: Findings) -> None:
    for noun, entries in (("slide", findings.roster.slides_left_out), ("patient", findings.roster.patients_left_out)):
        if entries:
            console.print(f"Left out {counted(len(entries), noun)}, all listed in summary.json:")
            console.print("\n".join(f"  {entry.name}: {entry.reason}" for entry in entries[:_MOST_LISTED]))
    for note in findings.notes:
        console.print(note)


def _summary(findings: Findings) -> str:
    found, roster, agreement = findings.assessment.performance, findings.roster, findings.assessment.agreement
    events = f", {counted(roster.events, 'event')}" if roster.events else ""
    lines = [
        "This cohort is simulated." if findings.simulated else None,
        f"{counted(len(roster.members), 'patient')}{events}.",
        found and f"{findings.metric} {found.mean:.3f} ({found.ci_low:.3f} to {found.ci_high:.3f}).",
        agreement and f"Accuracy {agreement.accuracy:.3f}, balanced {agreement.balanced_accuracy:.3f}.",
        findings.verdict,
        findings.profile_caveat if findings.concepts else None,
        *(f"  {concept.name}: {describe(concept)}" for concept in findings.concepts),
    ]
    return "\n".join(line for line in lines if line)
