import os
import shutil
import uuid
from types import SimpleNamespace

import psycopg
import pytest
from sqlalchemy import make_url

from slidesage_backend.site import Site
from slidesage_cli.opening import open_site, read_settings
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


@pytest.fixture
def new_site(tmp_path):
    """Makes an installation that nothing has opened yet, on "sqlite" or on "postgres"."""
    server, names = os.environ.get("SLIDESAGE_TEST_POSTGRES_URL"), []

    def new(database):
        url = ""
        if database == "postgres":
            if not server:
                pytest.skip("SLIDESAGE_TEST_POSTGRES_URL does not name a server to test on")
            names.append(f"test_{uuid.uuid4().hex}")
            with psycopg.connect(server, autocommit=True) as admin:
                admin.execute(f"CREATE DATABASE {names[-1]}")
            url = make_url(server).set(database=names[-1]).render_as_string(False)
        return Site(read_settings(data_dir=tmp_path / uuid.uuid4().hex, database_url=url))

    yield new
    for name in names:
        with psycopg.connect(server, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
