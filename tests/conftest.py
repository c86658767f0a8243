import os
from pathlib import Path

import pytest

from slidesage.simulation.cohort import drawn_tiles, real_tiles, simulate_cohort
from tests.support.server import Server

os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # As the command does.

TEST_DATA = os.environ.get("SLIDESAGE_TEST_DATA")


@pytest.fixture(scope="session", autouse=True)
def _own_settings(tmp_path_factory):
    """Nothing of the developer's own installation is read or written."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SLIDESAGE_") and "_TEST_" not in name]:
            patch.delenv(name)
        patch.setenv("SLIDESAGE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        patch.setenv("SLIDESAGE_MODELS_DIR", str(tmp_path_factory.mktemp("models")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real public files."""
    if not TEST_DATA:
        pytest.skip("SLIDESAGE_TEST_DATA does not name the folder of real test data")
    return Path(TEST_DATA).resolve()


@pytest.fixture(scope="session")
def tiles():
    """Real tiles where there are any, and drawn ones otherwise."""
    return real_tiles(Path(TEST_DATA, "tiles")) if TEST_DATA else drawn_tiles()


@pytest.fixture(scope="session")
def tiny_clip(tiles, _own_settings):
    """An open_clip folder that knows the kinds of `tiles` by name. It lies in the models folder, so servers offer it."""
    from tests.support.tiny_clip import train_tiny_clip

    return train_tiny_clip(tiles, Path(os.environ["SLIDESAGE_MODELS_DIR"]).resolve() / "tiny-clip")


@pytest.fixture(scope="session")
def cohort_files(tiles, tmp_path_factory):
    """`slides/`, `outcomes.csv` and `concepts/` of 40 patients with a planted effect. Tests must not change them."""
    folder = tmp_path_factory.mktemp("cohort")
    simulate_cohort(folder, tiles, patients=40, patches=16, seed=1)
    return folder


@pytest.fixture
def start_server(tmp_path):
    """Starts `slidesage serve` with the given options and settings, and stops it after the test."""
    servers = []

    def start(*options, data_dir=tmp_path / "served", **settings):
        servers.append(server := Server(data_dir, options, settings))
        return server.start()

    yield start
    for server in servers:
        server.stop()
