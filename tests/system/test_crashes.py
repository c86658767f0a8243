"""Real processes, killed while they work."""

import shutil

import numpy as np
import psutil
import pytest

from slidesage.simulation.slide_files import write_slide
from slidesage_backend.artifacts.tables import Artifact
from slidesage_cli.opening import open_site
from tests.support.server import slidesage, wait_for
from tests.support.slides import block_of_tissue


@pytest.fixture(scope="module")
def files(cohort_files, tmp_path_factory):
    """The first slide has about 1,800 small patches, which takes long enough to be interrupted."""
    files = shutil.copytree(cohort_files, tmp_path_factory.mktemp("crashes") / "cohort")
    write_slide(files / "slides/SIM-001.tiff", block_of_tissue(8192), 0.5)
    return files


@pytest.fixture(scope="module")
def undisturbed(files, tiny_clip, tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    options = "--encoder", tiny_clip, "--patch-px", 96, "--quick"
    slidesage("run", files / "slides", "--outcomes", files / "outcomes.csv", "--out", out, *options)
    return {name: (out / name).read_text() for name in ("predictions.csv", "concepts.csv")}


def journal_bytes(server):
    return max((path.stat().st_size for path in server.data_dir.glob("scratch/features-*/journal")), default=0)


def test_after_killing_a_worker_and_then_the_server_the_results_are_the_same(
    size, start_server, files, tiny_clip, undisturbed
):
    server = start_server("--slides", files, lease_s=3, **size)
    analysis = server.api.start_analysis(
        *server.api.import_cohort(files), encoder=str(tiny_clip), patch_px=96, quick=True
    )
    wait_for(lambda: journal_bytes(server) > 100_000)
    server.worker("heavy").kill()

    wait_for(lambda: server.api.stage(analysis, "Training")["state"] in ("running", "done"))
    workers = psutil.Process(server.process.pid).children()
    server.process.kill()
    wait_for(lambda: not any(worker.is_running() and worker.status() != "zombie" for worker in workers))
    api = server.start().api

    api.results(analysis)
    assert {
        name: api.request("GET", f"/analyses/{analysis}/downloads/{name}").text for name in undisturbed
    } == undisturbed
    with open_site(data_dir=server.data_dir, **size).reading() as db:
        summaries = [artifact.summary for artifact in db.query(Artifact).filter_by(kind="features")]
    large = max(summaries, key=lambda summary: summary["patches"])
    assert 0 < large["newly_embedded"] < large["patches"] - 300


def test_an_upload_survives_a_killed_server(start_server, tmp_path):
    content = np.random.default_rng(0).bytes(3_000_000)
    server = start_server("--no-workers")
    location = server.api.begin_upload(server.api.new_cohort(), "a.svs", len(content)).headers["Location"]
    (stored,) = server.data_dir.glob("uploads/*/upload.svs")

    def until_killed():
        yield content[:1_000_000]
        wait_for(lambda: stored.stat().st_size > 500_000)
        server.process.kill()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        server.api.send(location, 0, until_killed())
    server.process.wait()
    api = server.start().api
    offset = int(api.request("HEAD", location).headers["Upload-Offset"])
    api.send(location, offset, content[offset:])
    assert (offset > 500_000, stored.read_bytes() == content) == (True, True)
