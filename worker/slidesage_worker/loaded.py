"""The encoder that this process keeps in memory between jobs."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from slidesage.encoders.catalogue import EncoderSpec, ModelFiles
from slidesage.encoders.folders import find_encoder
from slidesage.encoders.precision import EXACT, Precision
from slidesage.encoders.weights import fetch
from slidesage.errors import EncoderError
from slidesage.files import content_hash
from slidesage.progress import Progress, unwatched
from slidesage_backend.encoders import hub_token
from slidesage_backend.encoders.service import Machine, record_machine
from slidesage_backend.settings import Settings
from slidesage_backend.site import Site

if TYPE_CHECKING:
    from slidesage.encoders.image_tower import ImageTower
    from slidesage.encoders.towers import TextTower


@dataclass(frozen=True)
class Weights:
    spec: EncoderSpec
    folder: Path
    sha256: str
    device: str

    def image_tower(self, precision: Precision = EXACT) -> "ImageTower":
        return _image_tower(self).at(precision)

    def text_tower(self) -> "TextTower":
        return _text_tower(self)


def weights_of(
    settings: Settings, encoder: str, expected_sha256: str | None = None, progress: Progress = unwatched
) -> Weights:
    spec = find_encoder(encoder, hub_token.read(settings))
    folder, sha256 = fetched(settings, spec, progress)
    if expected_sha256 not in (None, sha256):
        raise EncoderError(f"The weights of {spec.title} have changed since the analysis started. Start it again.")
    return Weights(spec, folder, sha256, settings.device)


def fetched(settings: Settings, model: ModelFiles, progress: Progress = unwatched) -> tuple[Path, str]:
    """The model's folder, and the hash of its weights."""
    folder = fetch(model, settings.models_dir, hub_token.read(settings), progress)
    stat = (folder / model.files[0]).stat()
    return folder, _hash(folder / model.files[0], stat.st_size, stat.st_mtime_ns)


def measure_machine(site: Site) -> Machine:
    from slidesage.devices import choose_device, device_title, fast_precisions, measure_gflops

    device = choose_device(site.settings.device)
    fastest = next(iter(fast_precisions(device)), EXACT)
    machine = Machine(device_title(device), measure_gflops(device), device.type != "cpu", fastest)
    record_machine(site, machine)
    return machine


@lru_cache
def _hash(path: Path, size_bytes: int, modified_ns: int) -> str:
    return content_hash([path])


@lru_cache(maxsize=1)
def _image_tower(weights: Weights) -> "ImageTower":
    from slidesage.devices import choose_device
    from slidesage.encoders.towers import load_image_tower

    return load_image_tower(weights.spec, weights.folder, choose_device(weights.device))


@lru_cache(maxsize=1)
def _text_tower(weights: Weights) -> "TextTower":
    from slidesage.devices import choose_device
    from slidesage.encoders.towers import load_text_tower

    return load_text_tower(weights.spec, weights.folder, choose_device(weights.device))
