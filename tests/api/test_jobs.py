"""The rules that make a crash, a repeated message or a cancellation harmless."""

import sqlite3
import uuid
from contextlib import closing
from datetime import timedelta
from unittest.mock import Mock

import pytest
from sqlalchemy import select, update

from slidesage.errors import CohortError
from slidesage.simulation.slide_files import write_slide
from slidesage_backend.analyses import freezing, orchestration, routes
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import PrepareEncoder, TrainModel
from slidesage_backend.database import now
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.broker import Broker
from slidesage_backend.jobs.sweeper import sweep
from slidesage_backend.jobs.tables import Job
from slidesage_backend.jobs.turns import next_queued
from slidesage_backend.slides import service as slides
from slidesage_cli import in_process
from slidesage_worker.runner import run_job
from tests.support.everything import OUTLINE
from tests.support.morphometry import checked_outlines, finished, upload_outlines
from tests.support.slides import block_of_tissue

STEP = PrepareEncoder(request=uuid.uuid4(), encoder="resnet18")


@pytest.fixture
def job_id(site):
    with site.writing() as db:
        job = jobs.request(db, STEP)
    return job.id


def state(site, job_id):
    with site.reading() as db:
        return db.get(Job, job_id).state


def fall_silent(site):
    sweep(site, expired_before=now() + timedelta(seconds=site.settings.lease_s + 1))


def publish(site, held, tmp_path):
    (folder := tmp_path / f"attempt-{held.attempt}").mkdir()
    (folder / "made-by").write_text(str(held.attempt))
    with site.writing() as db:
        return jobs.publish(db, site, held, STEP, folder, {}, 0)


def test_a_job_is_claimed_once_and_only_its_latest_holder_publishes(site, job_id, tmp_path):
    first = jobs.claim(site, job_id)
    assert jobs.claim(site, job_id) is None
    fall_silent(site)
    second = jobs.claim(site, job_id)
    assert not jobs.renew(site, first, 0.5, None)
    assert [publish(site, held, tmp_path) for held in (first, second)] == [False, True]
    assert (site.artifact(STEP.key) / "made-by").read_text() == "2"


def test_a_job_that_keeps_killing_its_worker_fails(site, job_id):
    states = []
    for _ in range(jobs.MOST_CRASHES):
        jobs.claim(site, job_id)
        fall_silent(site)
        states.append(state(site, job_id))
    assert states == ["queued", "queued", "failed"]


def test_a_job_that_gets_further_each_time_survives_any_number_of_restarts(site, job_id):
    for done in range(1, 8):
        jobs.renew(site, jobs.claim(site, job_id), done / 10, None)
        fall_silent(site)
    assert state(site, job_id) == "queued"


def test_a_lost_message_is_sent_again_and_a_waiting_one_is_not(site, job_id):
    broker = Broker(site)

    def messages():
        broker.wake()
        return broker.waiting()

    assert messages() == messages() == {"heavy": 1, "checks": 0, "concepts": 0}
    with broker.celery.connection_for_write() as connection:
        assert connection.default_channel.queue_purge("heavy") == 1
    assert messages()["heavy"] == 1


def test_looking_at_the_queues_keeps_no_connection(site):
    with Broker(site).celery.connection_for_write() as connection:
        connection.default_channel.queue_declare("heavy")
        session = connection.default_channel.session
    assert not session.in_transaction()


def served(site, count):
    """The cohorts of the next jobs, which are taken."""
    cohorts = []
    for _ in range(count):
        with site.reading() as db:
            job = db.get(Job, next_queued(db))
        jobs.claim(site, job.id)
        cohorts.append(job.cohort_id)
    return cohorts


@pytest.mark.parametrize("at_once", [1000, 1], ids=["imported", "uploaded one by one"])
def test_cohorts_take_turns_however_many_jobs_one_has(site, at_once):
    def ask(cohort, count):
        with site.writing() as db:
            for _ in range(count):
                jobs.request(db, PrepareEncoder(request=uuid.uuid4(), encoder="resnet18"), cohort)

    large, small = uuid.uuid4(), uuid.uuid4()
    for _ in range(1 if at_once > 1 else 20):
        ask(large, at_once)
    assert served(site, 5) == [large] * 5
    ask(small, 2)
    assert served(site, 6) == [large, small, large, small, large, large]


def test_cancelling_one_analysis_leaves_the_jobs_that_another_needs(api, site, cohort_files, quick, monkeypatch):
    monkeypatch.setattr(orchestration, "_JOBS_A_MOVE", 7)
    cohort, outcome_set = api.import_cohort(cohort_files)
    api.checked_slides(cohort)
    first, second = (api.start_analysis(cohort, outcome_set, **quick) for _ in range(2))
    sweep(site)
    for _ in range(2):
        with site.reading() as db:
            encoder_job = next_queued(db)
        run_job(site, encoder_job)

    def embedding():
        with site.reading() as db:
            return set(db.scalars(select(Job.state).where(Job.kind == "features")))

    api.post(f"/analyses/{first}/cancel")
    assert embedding() == {"queued"}
    api.post(f"/analyses/{second}/cancel")
    assert embedding() == {"cancelled"}
    api.post(f"/analyses/{first}/start")
    assert [api.ended(analysis)["state"] for analysis in (first, second)] == ["done", "cancelled"]


def test_others_write_while_an_analysis_is_planned_and_their_changes_count(api, site, cohort_files, quick, monkeypatch):
    def leaving_the_lock_free(module, name, meanwhile=None):
        real, pending = getattr(module, name), [meanwhile] if meanwhile else []

        def slow(*arguments):
            with closing(sqlite3.connect(site.root / "slidesage.sqlite", timeout=0)) as other:
                other.execute("BEGIN IMMEDIATE")
            while pending:
                pending.pop()()
            return real(*arguments)

        monkeypatch.setattr(module, name, slow)

    def encoders_job():
        sweep(site)
        with site.reading() as db:
            return next_queued(db)

    def embedding():
        with site.reading() as db:
            recipe = db.get_one(Analysis, uuid.UUID(analysis)).recipe
            return str(recipe), db.scalars(select(Job.state).where(Job.kind == "features")).all()

    cohort, outcome_set = api.import_cohort(cohort_files)
    api.checked_slides(cohort)
    leaving_the_lock_free(slides, "current_files")
    analysis = api.start_analysis(cohort, outcome_set, **quick)
    loading = encoders_job()
    leaving_the_lock_free(freezing, "freeze", lambda: api.post(f"/cohorts/{cohort}/purges", patient="SIM-001"))
    leaving_the_lock_free(orchestration, "make_plan", lambda: api.post(f"/analyses/{analysis}/cancel"))
    run_job(site, loading)
    recipe, states = embedding()
    assert ("SIM-001" in recipe, "SIM-002" in recipe, states) == (False, True, [])

    def reject_one():
        with site.writing() as db:
            job = db.scalar(select(Job).where(Job.kind == "features"))
            job.state, job.error = "rejected", "It is damaged."

    api.post(f"/analyses/{analysis}/start")
    run_job(site, encoders_job())
    with site.writing() as db:
        db.execute(update(Job).filter_by(state="queued").values(state="done"))
    leaving_the_lock_free(orchestration, "make_plan", reject_one)
    sweep(site)
    with site.reading() as db:
        assert [len(step["bags"]) for step in db.scalars(select(Job.step).filter_by(kind=TrainModel.kind))] == [38]


def test_an_error_is_not_kept_if_its_patient_was_purged_meanwhile(api, cohort_files, quick, monkeypatch):
    cohort, outcome_set = api.import_cohort(cohort_files)
    api.checked_slides(cohort)
    analysis, patients = api.start_analysis(cohort, outcome_set, **quick), ["SIM-001", "SIM-002"]

    def refuse(*_):
        if (patient := patients.pop(0)) == "SIM-001":
            api.post(f"/cohorts/{cohort}/purges", patient=patient)
        raise CohortError(f"{patient} cannot be used.")

    monkeypatch.setattr(freezing, "freeze", refuse)
    assert api.ended(analysis)["error"] == "SIM-002 cannot be used."


def test_no_analysis_is_saved_with_features_that_were_deleted_meanwhile(api, monkeypatch):
    cohort = api.new_cohort()
    features = api.post(f"/cohorts/{cohort}/feature-sets", name="Features")["id"]
    monkeypatch.setattr(routes, "_try_out", Mock())  # It passed, just before.
    api.request("DELETE", f"/feature-sets/{features}")
    api.request("POST", f"/cohorts/{cohort}/analyses", 404, json={"name": "Late", "settings": {"features": features}})
    assert api.get(f"/cohorts/{cohort}/analyses") == []


def test_a_fault_in_one_analysis_stops_no_other_work(api, cohort_files, quick, monkeypatch):
    cohort, outcome_set = api.import_cohort(cohort_files)
    analysis = api.start_analysis(cohort, outcome_set, **quick)

    monkeypatch.setattr(orchestration, "make_plan", Mock(side_effect=PermissionError))
    assert "PermissionError" in api.ended(analysis)["error"]
    assert {slide["status"] for slide in api.checked_slides(cohort).values()} == {"ok"}


@pytest.mark.parametrize("kind", ["outlines", "objects"])
def test_a_measurement_leaves_out_a_slide_that_keeps_killing_its_worker(api, inbox, monkeypatch, kind):
    def run_or_die(site, job_id):
        with site.reading() as db:
            job = db.get(Job, job_id)
            if (job.kind, job.step.get("name")) != (kind, "deadly"):
                job = None
        if job is None:
            return run_job(site, job_id)
        jobs.claim(site, job_id)
        return fall_silent(site)

    monkeypatch.setattr(in_process, "run_job", run_or_die)
    cohort = api.new_cohort()
    for seed, name in enumerate(["deadly", "sound"]):
        write_slide(path := inbox / f"{name}.tiff", block_of_tissue(512, seed=seed), 0.5)
        api.upload(cohort, path)
        upload_outlines(api, cohort, f"{name}.geojson", OUTLINE)
    checked_outlines(api, cohort)
    found = finished(api, f"/cohorts/{cohort}/measurement")
    assert [slide["name"] for slide in found["slides"]] == ["sound"]
    assert [(one["name"], one["reason"][:18]) for one in found["left_out"]] == [("deadly", "The worker stopped")]
