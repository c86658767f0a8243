import shutil
import uuid
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from slidesage_backend.site import Site
from slidesage_cli.opening import open_site, read_settings
from tests.support.databases import empty_postgres
from tests.support.everything import fill, write_slides
from tests.support.in_process import api_of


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


@pytest.fixture
def new_site(tmp_path):
    """Makes an installation that nothing has opened yet, on "sqlite" or on "postgres"."""
    with ExitStack() as databases:

        def new(database):
            url = databases.enter_context(empty_postgres()) if database == "postgres" else ""
            return Site(read_settings(data_dir=tmp_path / uuid.uuid4().hex, database_url=url))

        yield new
