import shutil
from types import SimpleNamespace

import pytest

from slidesage_cli.opening import open_site
from tests.support.everything import api_of, fill, write_slides


@pytest.fixture(scope="session")
def filled(tiny_clip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("filled")
    write_slides(folder / "slides")
    with api_of(open_site(data_dir=folder / "data", slide_folders=[folder])) as api:
        return SimpleNamespace(folder=folder, slides=folder / "slides", things=fill(api, folder / "slides", tiny_clip))


@pytest.fixture
def api(filled, tmp_path):
    """Of a copy of the installation that is `filled`. Tests must not change its slides in place."""
    shutil.copytree(filled.folder / "data", tmp_path / "data")
    with api_of(open_site(data_dir=tmp_path / "data", slide_folders=[filled.folder, tmp_path])) as api:
        yield api
