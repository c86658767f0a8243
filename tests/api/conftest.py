"""The API in this process. Jobs run, also in this process, whenever a test waits for something."""

import pytest

from tests.support.in_process import api_of
from tests.support.sites import new_site


@pytest.fixture
def inbox(tmp_path):
    """A folder that the server may read."""
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


@pytest.fixture
def site(tmp_path, inbox, cohort_files):
    return new_site(tmp_path / "data", slide_folders=[inbox, cohort_files])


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
