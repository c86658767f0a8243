"""The API in this process. Jobs run, also in this process, whenever a test waits for something."""

import pytest

from slidesage_cli.opening import open_site
from slidesage_worker.loaded import measure_machine
from tests.support.in_process import api_of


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
    with api_of(site) as api:
        yield api


@pytest.fixture
def quick(tiles, tiny_clip):
    """Settings for a quick analysis of `cohort_files`."""
    return {
        "encoder": str(tiny_clip),
        "patch_px": tiles.side_px,
        "terms": [tiles.adverse, tiles.favourable],
        "quick": True,
    }
