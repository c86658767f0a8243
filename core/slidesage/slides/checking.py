"""The first open of a slide's file, which happens in a child process."""

import shutil
import tempfile
import weakref
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

from slidesage.arrays import Pixels
from slidesage.errors import SlideError
from slidesage.progress import Progress, part_of, unwatched
from slidesage.slides.damage import borne
from slidesage.slides.file_sets import slide_files
from slidesage.slides.isolation import LIMITS, Limits, isolated
from slidesage.slides.limits import check_bytes
from slidesage.slides.patches import R2_STEPS
from slidesage.slides.pyramids import build_pyramid
from slidesage.slides.reader import Box, Slide
from slidesage.slides.sources.opening import explained, open_source
from slidesage.slides.sources.source import AS_RGB, DamagedFileError, DamagedRegionError, Level, Source

_FEWEST_SPOTS, _MOST_SPOTS = 9, 300
_PIXELS_PER_SPOT = 1024**2
_DARK, _LIGHT = 50, 110


def first_open(
    path: Path, pyramid: Path | None = None, progress: Progress = unwatched, limits: Limits = LIMITS
) -> Slide:
    """The slide, once a child process has read from it and come to no harm. Otherwise a `SlideError` says why not.

    The levels that the file lacks are made in the folder `pyramid`, or in one that lasts as long as the slide is open.
    """
    with ExitStack() as clean_up:
        if pyramid is None:
            clean_up.callback(shutil.rmtree, pyramid := Path(tempfile.mkdtemp(prefix="slidesage-")), True)
        damaged_share = isolated(partial(check_here, path, pyramid), progress, limits)
        slide = Slide(path, pyramid)
        weakref.finalize(slide, clean_up.pop_all().close)
    slide.damaged_share = max(slide.damaged_share, damaged_share)
    return slide


def check_here(path: Path, pyramid: Path, progress: Progress) -> float:
    """What the child does. Returns the share of a sample of the slide's tiles that is damaged."""
    source = open_source(path)
    check_bytes(sum(file.stat().st_size for file in slide_files(path)))
    try:
        _read_last_tiles(path, source)
        build_pyramid(source, pyramid, part_of(progress, 0, 0.9))
        slide = Slide(path, pyramid)
        count = int(
            np.clip(slide.bounds.width_px * slide.bounds.height_px / _PIXELS_PER_SPOT, _FEWEST_SPOTS, _MOST_SPOTS)
        )
        spots = _spots(slide, count, part_of(progress, 0.9, 0.95))
        if len(spots) < count:
            spots = _spots(slide, count := _MOST_SPOTS, part_of(progress, 0.95, 1))
        if not source.says_rgb or np.median(np.max(spots, axis=-1)) < _DARK:
            _check_brightfield(slide.overview(128, 128), source.says_rgb)
    except (DamagedFileError, DamagedRegionError) as damage:
        raise explained(path, damage) from None
    return 1 - len(spots) / count


def _read_last_tiles(path: Path, source: Source) -> None:
    """A copy that was interrupted may open well, and lack only the end of a level."""

    def reads(level: Level) -> bool:
        try:
            level.read(int(source.width_px / level.downsample) - 2, int(source.height_px / level.downsample) - 2, 1, 1)
        except DamagedRegionError:
            return False
        return True

    if not all(map(reads, source.levels)) and (fault := explained(path, damage := DamagedFileError())) is not damage:
        raise fault


def _spots(slide: Slide, count: int, progress: Progress) -> list[Pixels]:
    """Of so many pixels, spread evenly over the scanned area at full resolution, those that can be read."""
    bounds, spots = slide.bounds, []
    for index in range(count):
        across, down = (0.5 + index * R2_STEPS) % 1
        x, y = int(bounds.x_px + across * bounds.width_px), int(bounds.y_px + down * bounds.height_px)
        try:
            spots.append(slide.read(Box(x, y, 1, 1), 1, 1))
        except DamagedRegionError:
            borne((index + 1 - len(spots)) / _MOST_SPOTS)
        progress(index / count)
    return spots


def _check_brightfield(overview: Pixels, says_rgb: bool) -> None:
    """Tissue that was cut out onto black is still light itself. Pure white is what was not scanned."""
    scanned = overview[overview.min(axis=-1) < 255]
    signal = scanned[scanned.max(axis=-1) >= _DARK]
    if len(signal) < len(scanned) / 2 and not (says_rgb and np.sum(signal.mean(axis=-1) > _LIGHT) > len(signal) / 3):
        raise SlideError(f"The image is nearly all dark, as a fluorescence scan or a label mask is. {AS_RGB}")
