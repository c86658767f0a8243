"""A slide that kills whoever works on it."""

import multiprocessing
from datetime import timedelta

import pytest

from slidesage_backend.database import now
from slidesage_backend.jobs.service import MOST_CRASHES
from slidesage_backend.jobs.sweeper import sweep
from slidesage_backend.jobs.tables import Job
from slidesage_cli import in_process
from slidesage_worker import runner
from tests.support.harm import crash
from tests.support.in_process import serving

DEADLY = {"survey": "SIM-002", "features": "SIM-003"}


@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_fails_after_a_few_tries_and_the_analysis_goes_on(tmp_path, cohort_files, tiles, tiny_clip, monkeypatch):
    deaths = []

    def die(site, job_id):
        site.database.engine.dispose(close=False)
        runner._TASKS = dict.fromkeys(runner._TASKS, lambda step, work: crash(work.progress))
        runner.run_job(site, job_id)

    def run_job(site, job_id):
        with site.reading() as db:
            job = db.get(Job, job_id)
            if job.kind not in DEADLY or DEADLY[job.kind] not in str(job.step):
                job = None
        if job is None:
            return runner.run_job(site, job_id)
        (worker := multiprocessing.get_context("fork").Process(target=die, args=[site, job_id])).start()
        worker.join()
        deaths.append((job.kind, worker.exitcode))
        return sweep(site, expired_before=now() + timedelta(seconds=site.settings.lease_s))

    monkeypatch.setattr(in_process, "run_job", run_job)
    with serving(tmp_path, cohort_files) as server:
        settings = {"encoder": str(tiny_clip), "patch_px": tiles.side_px, "terms": [tiles.adverse], "quick": True}
        analysis = server.api.start_analysis(*server.api.import_cohort(cohort_files), **settings)
        server.api.results(analysis)
        summary = server.api.download(analysis, "summary.json").json()
    assert deaths == [("survey", -9)] * MOST_CRASHES + [("features", -9)] * MOST_CRASHES
    reasons = {entry["name"]: entry["reason"] for entry in summary["slides_left_out"]}
    assert (summary["patients"], set(reasons)) == (38, set(DEADLY.values()))
    assert all(f"The worker stopped {MOST_CRASHES} times" in reason for reason in reasons.values())
