"""`slidesage doctor`: each part that can be wrong on a machine, tried for real."""

import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import openslide

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.weights import check_available, installed_at
from slidesage.errors import EncoderError, SlideSageError
from slidesage.simulation.slide_files import write_slide
from slidesage.slides.reader import Box, Slide
from slidesage.wording import counted
from slidesage_backend.app import FRONTEND
from slidesage_backend.encoders import hub_token
from slidesage_backend.encoders.service import offered
from slidesage_backend.jobs.broker import Broker
from slidesage_backend.migrate import migrate, pair_with_folder
from slidesage_backend.settings import Settings
from slidesage_backend.site import Site

_OLDEST_OPENSLIDE = (4, 0, 1)


def examine(settings: Settings) -> None:
    checks: dict[str, Callable[[Settings], str]] = {
        "Slides": _slides,
        "Device": _device,
        "Data folder": _data_folder,
        "Database": _database,
        "Broker": _broker,
        "Interface": _interface,
    }
    print(f"SlideSage {version('slidesage')}\n")
    faults = sum(_report(title, check, settings) for title, check in checks.items())
    print("\nEncoders:")
    for spec in offered(settings):
        title = f"{spec.name} ({'reads text' if spec.reads_text else 'images only'})"
        if folder := installed_at(spec, settings.models_dir):
            faults += _report(title, partial(_known_answer, spec, folder), settings)
        else:
            print(f"-     {title}: {_availability(spec, settings)}")
    if faults:
        raise SlideSageError(f"{counted(faults, 'check')} failed.")


def _report(title: str, check: Callable[[Settings], str], settings: Settings) -> bool:
    """Whether the check failed."""
    try:
        print(f"ok    {title}: {check(settings)}")
    except (SlideSageError, OSError) as error:
        print(f"FAIL  {title}: {error}")
        return True
    return False


def _slides(settings: Settings) -> str:
    """Some builds of OpenSlide and pixman have returned wrong pixels without an error."""
    library = openslide.__library_version__
    if tuple(map(int, library.split(".")[:3])) < _OLDEST_OPENSLIDE:
        raise SlideSageError(f"OpenSlide {library} has known faults. Install openslide-bin 4.0.1 or later.")
    y, x = np.indices((1300, 1100))
    pattern = np.stack([x // 5, y // 6, (x + y) // 10], axis=-1).astype(np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        write_slide(path := Path(folder, "pattern.tiff"), pattern, 0.5)
        read = [Slide(path).read(Box(301, 503, 796, 796), side, side) for side in (796, 199)]
    expected = pattern[503:1299, 301:1097].astype(int)
    if np.abs(read[0] - expected).max() > 12 or np.abs(read[1] - expected[2::4, 2::4])[:-1, :-1].max() > 12:
        raise SlideSageError(f"OpenSlide {library} returns wrong pixels. Install openslide-bin again.")
    return f"OpenSlide {library} reads a known pattern rightly"


def _device(settings: Settings) -> str:
    from slidesage.devices import choose_device, device_title, measure_gflops

    device = choose_device(settings.device)
    return f"{device_title(device)}, {measure_gflops(device):.0f} GFLOP/s with torch {version('torch')}"


def _data_folder(settings: Settings) -> str:
    root = Site(settings).root
    with tempfile.TemporaryFile(dir=root):
        return f"{root}, with {shutil.disk_usage(root).free / 1e9:.0f} GB free"


def _database(settings: Settings) -> str:
    migrate(site := Site(settings))
    pair_with_folder(site)
    return f"{site.database.engine.dialect.name}, up to date"


def _broker(settings: Settings) -> str:
    Broker(Site(settings)).check()
    return (settings.broker_url or "sqlite").partition(":")[0]


def _interface(settings: Settings) -> str:
    if not (FRONTEND / "index.html").exists():
        raise SlideSageError("The frontend is not built. Run `make run` in the checkout, or install SlideSage again.")
    return "built"


def _known_answer(spec: EncoderSpec, folder: Path, settings: Settings) -> str:
    from slidesage.devices import choose_device
    from slidesage.encoders.known_answers import check_known_answer

    return check_known_answer(spec, folder, choose_device(settings.device))


def _availability(spec: EncoderSpec, settings: Settings) -> str:
    try:
        check_available(spec, settings.models_dir, hub_token.read(settings))
    except EncoderError as error:
        return str(error).partition(". ")[0] + "."
    return f"will be downloaded when first used ({spec.download_mb} MB)"
