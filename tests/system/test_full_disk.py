"""A real disk, filled to its last byte."""

import hashlib
import os
import shutil
import subprocess
from types import SimpleNamespace

import h5py
import pytest

from slidesage_backend.jobs.sweeper import sweep
from slidesage_backend.operations.room import balance_reserve
from slidesage_worker import runner
from tests.support.in_process import serving


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Mounting a tmpfs is not permitted")

    def fill():
        with (folder / "filler").open("ab") as filler:
            os.posix_fallocate(filler.fileno(), filler.tell(), shutil.disk_usage(folder).free)

    yield SimpleNamespace(folder=folder, fill=fill, free=(folder / "filler").unlink)
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_uploads_and_the_database_say_so_and_go_on(disk, cohort_files):
    content = (cohort_files / "slides/SIM-001.tiff").read_bytes()
    with serving(disk.folder / "data") as server:
        api, cohort, spare = server.api, server.api.new_cohort(), server.api.new_cohort()
        balance_reserve(api.site)
        location = api.begin_upload(cohort, "a.tiff", len(content)).headers["Location"]
        api.send(location, 0, content[:5000])
        api.upload(cohort, cohort_files / "slides/SIM-002.tiff")
        disk.fill()
        assert "no room" in api.begin_upload(cohort, "b.tiff", 100, 507).json()["detail"]
        assert "no room" in api.send(location, 5000, content[5000:], 507).json()["detail"]
        assert "disk is full" in api.refusal("POST", "/cohorts", 507, json={"name": "Third"})
        assert len(api.get("/cohorts")) == 2
        assert not api.get("/operations/disk")["takes_uploads"]

        balance_reserve(api.site)
        api.request("DELETE", f"/cohorts/{spare}")
        assert "is full" in api.checked_slides(cohort)["SIM-002"]["problem"]

        disk.free()
        api.send(location, int(api.request("HEAD", location).headers["Upload-Offset"]), content[5000:])
        assert [slide["status"] for slide in api.checked_slides(cohort).values()] == ["ok", "ok"]
        stored = api.site.root / "uploads" / location.rpartition("/")[2] / "upload.tiff"
        assert hashlib.sha256(stored.read_bytes()).digest() == hashlib.sha256(content).digest()
        with api.site.reading() as db:
            assert db.connection().exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"


def test_an_analysis_says_so_at_each_stage_and_resumes(disk, cohort_files, tiles, tiny_clip, embedded, monkeypatch):
    yet_to_fill = ["survey", "features", "model", "profile"]

    def filling(task):
        def run(step, work):
            if yet_to_fill[:1] != [step.kind]:
                return task(step, work)
            del yet_to_fill[0]
            disk.fill()
            return task(step, work)

        return run

    monkeypatch.setattr(runner, "_TASKS", {step: filling(task) for step, task in runner._TASKS.items()})
    with serving(disk.folder / "data", cohort_files) as server:
        api = server.api
        settings = {"encoder": str(tiny_clip), "patch_px": tiles.side_px, "terms": [tiles.adverse], "quick": True}
        analysis = api.start_analysis(*api.import_cohort(cohort_files), **settings)
        while yet_to_fill:
            balance_reserve(api.site)
            assert "is full. Free some space." in api.ended(analysis)["error"]
            disk.free()
            sweep(api.site)
            api.post(f"/analyses/{analysis}/start")
        api.results(analysis)
        assert api.download(analysis, "summary.json").json()["patients"] == 40

    def contents(paths):
        return sorted(h5py.File(path)["features"][:].tobytes() for path in paths)

    assert contents(api.site.root.glob("artifacts/features-*/features.h5")) == contents(embedded.glob("*.h5"))
