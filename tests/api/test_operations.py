"""What an operator sees, and what they must not."""

import json
import logging
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text

from slidesage_backend.app import create_app
from slidesage_backend.encoders.service import Machine, recorded_machine
from slidesage_backend.operations.logs import JsonLines
from slidesage_cli import workers
from slidesage_cli.opening import open_site
from slidesage_worker.tasks import slides as slide_tasks
from tests.support.operations import NAME, add_slides, keep_busy, reporting
from tests.support.server import slidesage, wait_for


def test_the_page_and_the_metrics_count_everything_and_name_nobodys_slides(api, site, inbox):
    cohort = keep_busy(ada := api.as_person("Ada"), inbox)
    assert NAME in str([slide["problem"] for slide in ada.get(f"/cohorts/{cohort}/slides")])
    ada.send(ada.begin_upload(cohort, f"{NAME}.svs", 2000).headers["Location"], 0, bytes(1234))

    shown, disk, metrics = (api.request("GET", path) for path in ("/operations", "/operations/disk", "/metrics"))
    assert [word for word in (NAME, cohort) for answer in (shown, disk, metrics) if word in answer.text] == []
    workers_, queues, failures = (shown.json()[part] for part in ("workers", "queues", "failures"))
    assert [(one["present"], one["job"]) for one in workers_] == [
        (True, {"kind": "survey", "progress": 0.4}),
        (False, None),
    ]
    assert [(one["waiting"], one["running"], one["workers"]) for one in queues] == [(0, 0, 0), (2, 1, 1), (0, 0, 0)]
    assert [(one["kind"], one["cause"], one["person"]) for one in failures] == [("survey", "input", "Ada")]
    assert disk.json()["used_bytes"]["Uploads"] == 1234
    families = text_string_to_metric_families(metrics.text)
    samples = {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}
    assert (samples["slidesage_jobs_waiting", "checks"], samples["slidesage_jobs_failed", "input"]) == (2, 1)
    assert samples["slidesage_request_seconds_count", "POST", "/cohorts/{cohort_id}/uploads", "201"] == 1


def test_health_fails_without_the_broker_or_without_this_machines_workers(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        site = open_site(data_dir=tmp_path, broker_url=f"redis://127.0.0.1:{deaf.getsockname()[1]}")
        answer = TestClient(create_app(site), base_url="http://127.0.0.1:8642").get("/api/v1/health")
    assert (answer.status_code, "broker" in answer.json()["detail"]) == (503, True)

    for queue, host in {"heavy": "another", "checks": socket.gethostname(), "concepts": socket.gethostname()}.items():
        reporting(site, queue, host)
    assert "heavy" in slidesage("health", "--data-dir", tmp_path, check=False).stderr
    reporting(site, "heavy", socket.gethostname())
    slidesage("health", "--data-dir", tmp_path)


def test_estimates_go_by_the_fastest_device_whichever_worker_starts_last(site):
    gpu = Machine("A GPU", 40_000, True)
    for machine in (gpu, Machine("processor", 90, False)):
        reporting(site, "heavy", machine=machine)
    assert recorded_machine(site) == gpu


@pytest.mark.parametrize(("visible", "expected"), [(None, ["0", "1"]), ("3,GPU-ab", ["3", "GPU-ab"])])
def test_each_gpu_gets_a_heavy_worker(site, monkeypatch, visible, expected):
    started, popen = [], subprocess.Popen

    def start_idler(command, env, **options):
        started.append((command[-1], env.get("CUDA_VISIBLE_DEVICES")))
        return popen(["cat"], **options)

    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible or "")
    monkeypatch.setattr(workers.shutil, "which", lambda name: name)
    monkeypatch.setattr(workers, "_python", lambda code: SimpleNamespace(stdout="2\n"))
    monkeypatch.setattr(workers.subprocess, "Popen", start_idler)
    with workers.supervised(site):
        wait_for(lambda: len(started) == 4, 30)
    assert sorted(gpu for queue, gpu in started if queue == "heavy") == expected


def test_logs_hold_no_name_or_token_even_of_sql_and_tracebacks(api, site, inbox, monkeypatch, caplog):
    def fail_in_sql(path, *_):
        logging.getLogger("tifffile").warning(f"{path} has an odd tag")
        try:
            path.with_suffix(".gone").read_bytes()
        except OSError:
            with site.reading() as db:
                db.execute(text(f"SELECT :name FROM '{path.stem}'"), {"name": path.name})

    monkeypatch.setattr(slide_tasks, "survey_slide", fail_in_sql)
    caplog.set_level(logging.INFO)
    api.checked_slides(add_slides(api, inbox, 1))
    api.request("GET", f"/slides/{NAME}", 422, params={"token": api.token})
    assert NAME in caplog.text
    assert api.token in caplog.text

    lines = [JsonLines().format(record) for record in caplog.records]
    assert [line for line in lines if NAME in line or api.token in line] == []
    entries = list(map(json.loads, lines))
    (failure,) = (entry for entry in entries if entry["level"] == "error")
    assert [error["code"] for error in failure["errors"]] == [None, "SQLITE_ERROR", "ENOENT"]
    assert failure["job"].startswith("survey-")
    assert any(frame.endswith("fail_in_sql") for frame in failure["errors"][0]["frames"])
    assert ("/slides/{slide_id}", 422) in [(entry.get("route"), entry.get("status")) for entry in entries]


def test_what_nothing_catches_is_logged_the_same_way():
    program = f"""
import threading, types, warnings
from slidesage_backend.operations.logs import start_logging
start_logging(types.SimpleNamespace(has_accounts=True))
warnings.warn("{NAME}")
(thread := threading.Thread(target=int, args=["{NAME}"])).start()
thread.join()
open("{NAME}")
"""
    log = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert NAME not in log
    assert [json.loads(line)["level"] for line in log.splitlines()] == ["warning", "error", "error"]
