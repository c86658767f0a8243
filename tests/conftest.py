import gc
import os
from pathlib import Path

import pytest
from huggingface_hub import constants

from slidesage.simulation.biopsies import Effects, simulate_biopsies
from slidesage.simulation.cohort import drawn_tiles, real_tiles, simulate_cohort
from tests.encoders.mock_hub import MockHub
from tests.support.server import Server, slidesage
from tests.support.tiny_encoder import write_tiny_encoder
from tests.support.viewed import Viewed, write_analysis

# As the command does.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
gc.set_threshold(10_000)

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
    """An open_clip folder that knows the kinds of `tiles` by name. Servers find it in the models folder."""
    from tests.support.tiny_clip import train_tiny_clip

    return train_tiny_clip(tiles, Path(os.environ["SLIDESAGE_MODELS_DIR"]).resolve() / "tiny-clip")


@pytest.fixture(scope="session")
def cohort_files(tiles, tmp_path_factory):
    """`slides/`, `outcomes.csv` and `concepts/` of 40 patients with a planted effect. Tests must not change them."""
    folder = tmp_path_factory.mktemp("cohort")
    simulate_cohort(folder, tiles, patients=40, patches=16, seed=1)
    return folder


@pytest.fixture(scope="session")
def biopsies(tmp_path_factory):
    """`slides/`, `outlines/` and `outcomes.csv` of 24 PAS biopsies. Tests must not change them."""
    folder = tmp_path_factory.mktemp("biopsies")
    simulate_biopsies(folder, 24, Effects(nuclear_density=3, interstitium=0), side_um=384, seed=1)
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(_own_settings):
    return write_tiny_encoder(Path(os.environ["SLIDESAGE_MODELS_DIR"]).resolve() / "tiny-encoder")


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


@pytest.fixture(scope="session")
def embedded(cohort_files, tiles, tiny_clip, tmp_path_factory):
    """The features of `cohort_files`, as `slidesage embed` writes them."""
    out = tmp_path_factory.mktemp("embedded")
    slidesage("embed", cohort_files / "slides", "--encoder", tiny_clip, "--patch-px", tiles.side_px, "--out", out)
    return out


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub on loopback, with an empty cache and no token. The client reads HF_ENDPOINT only when it is imported."""
    with MockHub() as mock:
        settings = {
            "ENDPOINT": mock.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": mock.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_ASSETS_CACHE": str(tmp_path / "assets"),
            "HF_TOKEN_PATH": str(tmp_path / "token"),
            "HF_HUB_OFFLINE": False,
            "DOWNLOAD_CHUNK_SIZE": 10_000,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        for name in ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HF_ENDPOINT", mock.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
        yield mock


@pytest.fixture(scope="session")
def viewed(tiles, tiny_clip, tmp_path_factory):
    """A running server with the analysis of `tests.support.viewed`. Tests must leave it as they found it."""
    folder = tmp_path_factory.mktemp("viewed")
    server = Server(write_analysis(folder, tiny_clip, tiles.kinds[:3]), [], {}).start()
    yield Viewed(server, folder)
    server.stop()
