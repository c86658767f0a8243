"""Real processes, killed at random while they work.

SLIDESAGE_TEST_KILLS says how often, and SLIDESAGE_TEST_SEED whom and where. With more than ten kills, there are three
machines' workers, and one cohort after another is uploaded and analysed until the kills are spent.
"""

import hashlib
import itertools
import json
import os
import random
import shutil
import subprocess
import tempfile
import uuid
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

import h5py
import httpx2
import numpy as np
import psutil
import pytest
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from slidesage.simulation.slide_files import write_slide
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.jobs.service import MOST_CRASHES
from slidesage_backend.jobs.tables import QUEUES, Job
from slidesage_backend.jobs.turns import next_queued
from slidesage_backend.operations.workers import present
from slidesage_backend.slides.service import slides_of
from tests.support.api import Api
from tests.support.server import slidesage, wait_for
from tests.support.slide_formats import write_zip
from tests.support.slides import block_of_tissue
from tests.system import services

KILLS, SEED = int(os.environ.get("SLIDESAGE_TEST_KILLS", 5)), int(os.environ.get("SLIDESAGE_TEST_SEED", 0))
IN_A_ROUND = min(KILLS, 10)
WORKERS, LEASE_S = (3, 10) if KILLS > 10 else (1, 4)
CHUNK_BYTES = 1 << 20


@pytest.fixture(scope="module")
def files(cohort_files, tmp_path_factory):
    """The first slide has about 1,000 small patches, which takes long enough to be interrupted."""
    files = shutil.copytree(cohort_files, tmp_path_factory.mktemp("faults") / "cohort")
    write_slide(files / "slides/SIM-001.tiff", block_of_tissue(6144), 0.5)
    slides = sorted((files / "slides").iterdir())
    (files / "packed").mkdir()
    for slide in slides[-5:]:
        shutil.copy(slide, files / "packed")
    return files, [*slides[:-5], write_zip(files / "packed.zip", files / "packed")]


@pytest.fixture(params=["laptop", "team"])
def deployment(request, tmp_path):
    with tempfile.TemporaryDirectory() as postgres_folder:  # Postgres refuses root, and no one else may enter tmp_path.
        if request.param == "laptop":
            started, migration = services.laptop(tmp_path, LEASE_S), None
        else:
            started, migration = services.team(tmp_path, Path(postgres_folder), LEASE_S, WORKERS)
        try:
            if migration:
                for name in ("postgres", "redis"):
                    started.services[name].revive()
                    wait_for(started.services[name].is_healthy)
                subprocess.run(migration.command, env=migration.environment, check=True)
            yield started
        finally:
            started.stop()


class Insistent:
    """An HTTP client that asks again while the server is away or says that it is unavailable, and at no other error."""

    def __init__(self, deployment):
        self._deployment, self._http = deployment, httpx2.Client(base_url=deployment.url, timeout=120, trust_env=False)

    def once(self, method, path, **arguments):
        with suppress(httpx2.NetworkError, httpx2.RemoteProtocolError):
            response = self._http.request(method, path, **arguments)
            is_busy = response.status_code == 409 and (method == "PATCH" or "Retry-After" in response.headers)
            return None if response.status_code == 503 or is_busy else response

    def request(self, method, path, headers=None, **arguments):
        headers = {"Idempotency-Key": uuid.uuid4().hex, **(headers or {})}
        return self._deployment.wait_for(lambda: self.once(method, path, headers=headers, **arguments))


class Killer:
    def __init__(self, deployment):
        self.deployment, self.random, self.kills, self.published = deployment, random.Random(SEED), Counter(), {}
        others = ["postgres", "redis", "machine"] if deployment.site.settings.database_url else ["everything"]
        victims = ["worker", "api", *others]
        self._victims = (one for _ in itertools.count() for one in self.random.sample(victims, len(victims)))

    def look(self, question):
        def answer():
            with suppress(OperationalError), self.deployment.site.reading() as db:
                return [question(db)]

        return self.deployment.wait_for(answer)[0]

    def strike(self, during, victim=None):
        victim, running = victim or next(self._victims), self.deployment.services
        if victim in ("worker", "machine", "everything"):
            self.deployment.wait_for(lambda: not self.look(is_any_on_its_last_try))
        if victim == "worker":
            self.deployment.wait_for(self._worker).kill()
        else:
            machine = f"worker-{self.random.randrange(WORKERS)}"
            service = running[{"machine": machine, "everything": "api"}.get(victim, victim)]
            self.deployment.wait_for(service.is_running)
            service.kill(self.random.choice([0, 1, LEASE_S + 1]), children=victim != "api")
        self.kills[victim, during] += 1

    def note_what_is_published(self):
        """Each result, by the attempt that made it and the very folder that it is in."""
        done = self.look(lambda db: db.execute(select(Job.key, Job.attempt).filter_by(state="done")).all())
        found = {key: (attempt, identity_of(self.deployment.site.artifact(key))) for key, attempt in done}
        assert {key: found.get(key) for key in self.published} == self.published
        self.published = found

    def _worker(self):
        """The one that has held its job longest, or else any."""
        pids = self.look(lambda db: {worker.id: worker.pid for worker in present(db, self.deployment.site)})
        holders = select(Job.worker_id).filter_by(state="running").order_by(Job.queue.desc(), Job.turn)
        busy = self.look(lambda db: db.scalars(holders).all())
        mains = [psutil.Process(one.process.pid) for one in self.deployment.services.values() if one.is_running()]
        ours = {child.pid: child for main in mains for child in main.children()}
        candidates = (pids.get(worker) for worker in [*busy, *self.random.sample(list(pids), len(pids))])
        return next((ours[pid] for pid in candidates if pid in ours and ours[pid].status() != "zombie"), None)


def is_any_on_its_last_try(db):
    """To kill the same job time after time is what a bad slide does, and rightly makes it fail."""
    at_risk = (Job.state == "running") | Job.id.in_([next_queued(db, [queue]) for queue in QUEUES])
    return db.scalar(select(Job.id).where(at_risk, Job.crashes >= MOST_CRASHES - 1))


def identity_of(folder):
    return [(path.name, path.stat().st_ino, path.stat().st_mtime_ns) for path in sorted([folder, *folder.iterdir()])]


def upload(api, cohort, path, killer=None):
    """As a tus client does. The killer strikes in the middle of a request's body, or at its end."""
    content = path.read_bytes()
    location = api.begin_upload(cohort, path.name, len(content)).headers["Location"]

    def body(chunk):
        nonlocal killer
        cut = killer.random.choice([len(chunk) // 2, len(chunk)]) if killer else 0
        yield chunk[:cut]
        if killer:
            killer.strike("uploads")
            killer = None
        yield chunk[cut:]

    while (offset := int(api.request("HEAD", location).headers["Upload-Offset"])) < len(content):
        headers = {"Authorization": f"Bearer {api.token}", "Upload-Offset": str(offset)}
        sent = api.http.once("PATCH", location, headers=headers, content=body(content[offset : offset + CHUNK_BYTES]))
        assert sent is None or sent.status_code == 204, sent.text


def disturb(api, analysis, killer, count):
    """At random points of its progress, so that a slow machine is tried as hard as a quick one."""

    def row():
        return killer.look(lambda db: db.get(Analysis, uuid.UUID(analysis)))

    def is_past(kind, share):
        progress = select(func.avg(Job.progress)).filter_by(kind=kind, cohort_id=row().cohort_id)
        done = killer.look(lambda db: db.scalar(progress))
        return (done is not None and done >= share) or row().state != "running"

    def is_well_into_the_large_slide():
        with suppress(FileNotFoundError):
            return any(path.stat().st_size > 30_000 for path in api.site.root.glob("scratch/features-*/rows"))
        return False

    if not killer.kills["worker", "runs"]:
        api.wait_for(is_well_into_the_large_slide)
        killer.strike("runs", "worker")
        count -= 1
    kinds = ["encoder", "features", "features", "model", "model", "attended"]
    for kind, share in sorted((killer.random.randrange(6), killer.random.uniform(-0.1, 0.7)) for _ in range(count)):
        killer.note_what_is_published()
        api.wait_for(partial(is_past, kinds[kind], share))
        if row().state == "running":
            killer.strike("runs")


def features_in(data_dir, keys):
    def read(key):
        with h5py.File(data_dir / "artifacts" / key / "features.h5") as file:
            return np.asarray(file["features"]).tobytes()

    return {key: hashlib.sha256(read(key)).hexdigest() for key in keys}


def test_kills_lose_nothing_and_change_no_result(deployment, files, tiny_clip, tmp_path):
    (folder, uploads), site, killer = files, deployment.site, Killer(deployment)
    hashes = {path.stem: hashlib.sha256(path.read_bytes()).hexdigest() for path in (folder / "slides").iterdir()}
    (http := Insistent(deployment)).request("GET", "/api/v1/health")
    token = None if site.settings.has_accounts else (site.root / "token").read_text()
    api = Api(http, token, deployment.wait_for, site)

    for round_ in range(KILLS):
        if (count := min(IN_A_ROUND, KILLS - killer.kills.total())) <= 0:
            break
        cohort, struck = api.new_cohort(), killer.random.sample(uploads, count * 2 // 5)
        for path in uploads:
            upload(api, cohort, path, killer if path in struck else None)
        outcome_set = api.add_outcomes(cohort, (folder / "outcomes.csv").read_bytes())
        api.checked_slides(cohort)
        patch_px = 96 + round_  # So that no round finds its features made.
        analysis = api.start_analysis(cohort, outcome_set, encoder=str(tiny_clip), patch_px=patch_px, quick=True)
        disturb(api, analysis, killer, count - len(struck))
        api.results(analysis)

        slides = killer.look(lambda db, cohort=cohort: slides_of(db, uuid.UUID(cohort)))
        stored = [(slide.name, (site.root / slide.files[0].path).read_bytes()) for slide in slides]
        assert [(name, hashlib.sha256(content).hexdigest()) for name, content in stored] == sorted(hashes.items())
        assert {slide.name: slide.sha256 for slide in slides} == hashes

        out, options = tmp_path / f"undisturbed-{round_}", ("--encoder", tiny_clip, "--patch-px", patch_px, "--quick")
        slidesage("run", folder / "slides", "--outcomes", folder / "outcomes.csv", "--out", out, *options)
        for name in ("predictions.csv", "concepts.csv"):
            assert api.download(analysis, name).text == (out / name).read_text()
        keys = [path.name for path in out.glob(".slidesage/artifacts/features-*")]
        assert len(keys) == len(hashes)
        assert features_in(site.root, keys) == features_in(out / ".slidesage", keys)
        assert len(api.get("/cohorts")) == round_ + 1

    api.wait_for(lambda: killer.look(lambda db: set(db.scalars(select(Job.state)))) <= {"done", "failed", "rejected"})
    killer.note_what_is_published()
    jobs, artifacts = (
        killer.look(lambda db, table=table: db.scalars(select(table)).all()) for table in (Job, Artifact)
    )
    folders = {path.name for path in site.root.glob("artifacts/*")}
    assert {job.key for job in jobs} == {artifact.key for artifact in artifacts} == folders == set(killer.published)
    resumed = [one for one in artifacts if 0 < one.summary.get("newly_embedded", 0) < one.summary.get("patches", 0)]
    assert (killer.kills.total(), bool(resumed)) == (KILLS, True)
    api.wait_for(lambda: all(one.is_healthy() for one in deployment.services.values() if one.health_check))

    logs = "".join(service.log.read_text() for service in deployment.services.values())
    assert [secret for secret in ("SIM-0", api.token, "Traceback") if secret in logs] == []
    entries = [json.loads(line) for line in logs.splitlines() if line.startswith("{")]
    assert [entry for entry in entries if entry.get("status") == 500] == []
    again = sum(job.attempt > 1 for job in jobs)
    print(f"{dict(killer.kills)}: {len(jobs)} jobs, of which {again} were taken again and {len(resumed)} resumed.")
