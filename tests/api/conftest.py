"""The API in this process. Jobs run, also in this process, whenever a test waits for something."""

import pytest
from fastapi.testclient import TestClient

from slidesage_backend.app import create_app
from slidesage_cli.in_process import run_jobs
from slidesage_cli.opening import open_site
from slidesage_worker.loaded import measure_machine
from tests.support.api import Api


@pytest.fixture
def inbox(tmp_path):
    """A folder that the server may read."""
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


@pytest.fixture
def site(tmp_path, inbox, cohort_files):
    site = open_site(data_dir=tmp_path / "data", slide_folders=[inbox, cohort_files])
    measure_machine(site)
    return site


@pytest.fixture
def api(site):
    def after_the_jobs(condition):
        run_jobs(site)
        assert condition()

    app = create_app(site)
    with TestClient(app, base_url="http://127.0.0.1:8642") as http:
        yield Api(http, app.state.gate.token, after_the_jobs)


@pytest.fixture
def quick(tiles, tiny_clip):
    """Settings for a quick analysis of `cohort_files`."""
    return {
        "encoder": str(tiny_clip),
        "patch_px": tiles.side_px,
        "terms": [tiles.adverse, tiles.favourable],
        "quick": True,
    }
