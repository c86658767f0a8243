"""The formats that OpenSlide reads."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import openslide
from PIL import Image, ImageCms

from slidesage.arrays import Pixels
from slidesage.errors import SlideError
from slidesage.slides.formats import TO_OME_TIFF
from slidesage.slides.scanner import DEVICES
from slidesage.slides.sources.source import (
    AS_RGB,
    DamagedFileError,
    DamagedRegionError,
    Level,
    Source,
    whole_downsample,
)
from slidesage.slides.sources.stored_tiles import StoredPages, read_directly

_SHARED_CACHE = openslide.OpenSlideCache(32 << 20)
_PLAIN_GRIDS = ("aperio", "generic-tiff")
"""The formats in which a level is one TIFF page, whose tiles do not overlap."""
_KEPT = (
    *(f"openslide.{name}" for name in ("vendor", "mpp-x", "mpp-y", "objective-power")),
    *(f"openslide.bounds-{name}" for name in ("x", "y", "width", "height")),
    *DEVICES,
)
"""The other properties hold names, dates, barcodes and comments."""

_AS_JPEG = "Export it again in RGB with JPEG compression, or as OME-TIFF."
_REASONS = {
    "no pyramid levels": "The slide is incomplete: its DICOM series has a label or an overview, but no level. "
    "Add it again with all its files.",
    "in concatenation": "The slide is incomplete: a level of its DICOM series is split over files, and one is "
    "missing. Add it again with all its files.",
    "focalplanes": "The slide has several focal planes. Export one of them.",
    "samplesperpixel": f"The slide is not in colour. {AS_RGB}",
    "brightfield": f"The slide is a fluorescence scan. {AS_RGB}",
    "can't find main image": f"The file holds no brightfield scan. {AS_RGB}",
    **dict.fromkeys(
        ("main images", "main image resolutions", "one wsi image"),
        "The file holds scans of different kinds. Export each to a file of its own.",
    ),
    **dict.fromkeys(
        ("bad direction", "tile join", "multiple macro", "directory layout"),
        f"The file is in a variant of its scanner's format that SlideSage does not read. {TO_OME_TIFF}",
    ),
    "unsupported": f"The file stores its pixels in a way that cannot be read. {_AS_JPEG}",
    "not supported": f"The file stores its pixels in a way that cannot be read. {_AS_JPEG}",
}
"""By words of OpenSlide's own message."""

_COARSER_THAN_20X_MPP = 0.6
_MICRONS_IN_UNIT = {"inch": 25_400, "centimeter": 10_000}


def open_with_openslide(path: Path) -> Source:
    handle = _open(path)
    properties = dict(handle.properties)
    _check_kind(properties)
    reader = _Reader(path, handle, "#" + properties.get(openslide.PROPERTY_NAME_BACKGROUND_COLOR, "FFFFFF"))
    levels, pages = [], StoredPages(path)
    for index, (reported, size) in enumerate(zip(handle.level_downsamples, handle.level_dimensions, strict=True)):
        across, down = (int(properties.get(f"openslide.level[{index}].tile-{s}", 256)) for s in ("width", "height"))
        downsample = whole_downsample(handle.dimensions, size, reported) or reported
        level = Level(downsample, partial(reader.read, index, reported), (across, down))
        is_plain = properties["openslide.vendor"] in _PLAIN_GRIDS
        find = partial(pages.of_size, size)
        levels.append(read_directly(level, find, partial(_lands, reported)) if is_plain else level)
    profile = None
    with suppress(OSError, openslide.OpenSlideError, ImageCms.PyCMSError):
        profile = stored.tobytes() if (stored := handle.color_profile) else None
    kept = {name: properties[name] for name in _KEPT if name in properties}
    return Source(*handle.dimensions, levels, kept | _tagged_scale(properties), profile)


def _lands(reported: float, at: float) -> float:
    """OpenSlide takes whole level-0 pixels, and divides them by the factor that it reports."""
    return round(at * reported) / reported


def _tagged_scale(properties: dict[str, str]) -> dict[str, str]:
    """A tool that reduces an Aperio slide may leave its description as it was, and put the new scale in the tags."""
    unit = _MICRONS_IN_UNIT.get(properties.get("tiff.ResolutionUnit", ""))
    dots = float(properties.get("tiff.XResolution", 0))
    return {"tiff.mpp": f"{unit / dots:.7g}"} if unit and dots and properties["openslide.vendor"] == "aperio" else {}


def _check_kind(properties: dict[str, str]) -> None:
    if "FLUORESCENCE" in properties.get("mirax.GENERAL.SLIDE_TYPE", ""):
        raise SlideError(_REASONS["brightfield"])
    # A series does not say how many files it has. Its best level gives it away by being a coarse, resampled one.
    if properties.get("dicom.ImageType[3]") == "RESAMPLED" and (
        float(properties.get("openslide.mpp-x", 0)) > _COARSER_THAN_20X_MPP
    ):
        raise SlideError(
            "The slide is incomplete: its DICOM series has reduced levels, but not the file at full resolution. "
            "Add it again with all its files."
        )


class _Reader:
    def __init__(self, path: Path, handle: openslide.OpenSlide, background: str) -> None:
        self._path, self._background = path, background
        self._handle: openslide.OpenSlide | None = handle

    def read(self, level: int, reported: float, x: float, y: float, width: int, height: int) -> Pixels:
        # OpenSlide divides the corner by the factor that it reports, which would drift across a large slide.
        region = self._region((round(x * reported), round(y * reported)), level, (width, height))
        flat = Image.new("RGB", region.size, self._background)
        flat.paste(region, mask=region)
        return np.asarray(flat)

    def _region(self, corner: tuple[int, int], level: int, size: tuple[int, int]) -> Image.Image:
        """One failed read spoils a handle for every thread, so only a failure on a fresh one counts."""
        if shared := self._handle:
            with suppress(openslide.OpenSlideError):
                return shared.read_region(corner, level, size)
            self._handle = None
        fresh = _open(self._path)
        try:
            region = fresh.read_region(corner, level, size)
        except openslide.OpenSlideError:
            raise DamagedRegionError from None
        self._handle = fresh
        return region


def _open(path: Path) -> openslide.OpenSlide:
    try:
        handle = openslide.OpenSlide(path)
    except openslide.OpenSlideUnsupportedFormatError:
        raise DamagedFileError from None
    except openslide.OpenSlideError as error:
        said = str(error).replace(str(path.with_suffix("")), "").lower()
        reason = next((reason for words, reason in _REASONS.items() if words in said), None)
        raise SlideError(reason) if reason else DamagedFileError() from None
    handle.set_cache(_SHARED_CACHE)
    return handle
