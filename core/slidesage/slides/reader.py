"""Pixels of a slide, asked for in level-0 coordinates. Nobody outside this file chooses a pyramid level."""

import math
import shutil
import tempfile
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from slidesage.arrays import Floats, Pixels
from slidesage.errors import SlideError
from slidesage.progress import Progress, unwatched
from slidesage.slides.colour import to_srgb
from slidesage.slides.damage import check_damage, salvaged
from slidesage.slides.pyramids import all_levels, build_pyramid, known_damage
from slidesage.slides.sources.opening import open_source
from slidesage.slides.sources.source import DamagedRegionError as DamagedRegionError
from slidesage.slides.sources.source import Level
from slidesage.slides.sources.source import resized as resized

_LEVEL_TOLERANCE = 1.02
_PIECE_PX = 2048
"""The longest side that is read at once, so that a slide without a pyramid needs no more memory than one with."""
_GLASS, _GREY = 255, 190

_Read = Callable[[Level, float, float, int, int], Pixels]


@dataclass(frozen=True)
class Box:
    """A rectangle in level-0 pixels."""

    x_px: float
    y_px: float
    width_px: float
    height_px: float


class Slide:
    """An open slide, safe to read from several threads. It closes when the last reference to it goes.

    `pyramid` is where `first_open` has made the levels that the file lacks. A file without tiles cannot do without
    them, so if no folder is given they are made now, in a temporary one.
    """

    def __init__(self, path: Path, pyramid: Path | None = None) -> None:
        source = open_source(path)
        if not source.levels and pyramid is None:
            weakref.finalize(self, shutil.rmtree, pyramid := Path(tempfile.mkdtemp(prefix="slidesage-")), True)
            build_pyramid(source, pyramid, unwatched)
        self.path, self.width_px, self.height_px = path, source.width_px, source.height_px
        self.properties = dict(source.properties)
        """Scale, bounds and scanner, under OpenSlide's names. The file's free text is not among them."""
        x, y, width, height = (self.properties.get(f"openslide.bounds-{n}") for n in ("x", "y", "width", "height"))
        self.bounds = Box(int(x or 0), int(y or 0), int(width or self.width_px), int(height or self.height_px))
        """The scanned area. QuPath shows only this, and counts from its corner."""
        self._profile, self._levels, self._blanks = source.profile, all_levels(source, pyramid), known_damage(pyramid)
        if not self._levels or self._levels[0].downsample != 1:
            raise SlideError("The slide's tiled copy is gone from the data folder. Check the slide again.")
        self._shown_levels = _with_reduced(self._levels)
        self.damaged_share = check_damage(self._blanks, self.width_px, self.height_px)
        """Of the slide's area, as far as the first open and `overview` have found."""

    def read(self, box: Box, width: int, height: int) -> Pixels:
        """The box at `width` × `height` pixels, in its stored colours, or a `DamagedRegionError`."""
        self._check_known_damage(box)
        return _read(self._levels, box, width, height, _strictly)

    def display(self, box: Box, width: int, height: int, *, around_damage: bool = False) -> Pixels:
        """As `read`, for people to look at: in sRGB, and from tiles decoded no larger than needed.

        With `around_damage`, a damaged tile is grey and no error.
        """
        if not around_damage:
            self._check_known_damage(box)
        read = _grey_where_damaged if around_damage else _strictly
        return self.in_srgb(_read(self._shown_levels, box, width, height, read))

    def in_srgb(self, pixels: Pixels) -> Pixels:
        """Pixels that were read from this slide, converted by its ICC profile."""
        return to_srgb(self._profile)(pixels)

    def overview(self, width: int, height: int, progress: Progress = unwatched) -> Pixels:
        """The whole slide. Damaged tiles come out as glass, unless they are more than a tenth of it."""
        damage: list[Floats] = []

        def read(level: Level, x: float, y: float, columns: int, rows: int) -> Pixels:
            pixels, lost = salvaged(level, x, y, columns, rows, _GLASS)
            if lost:
                damage.extend(lost)
                share = check_damage(np.array(damage), self.width_px, self.height_px)
                self.damaged_share = max(self.damaged_share, share)
            return pixels

        return _read(self._levels, Box(0, 0, self.width_px, self.height_px), width, height, read, progress)

    def _check_known_damage(self, box: Box) -> None:
        corner, far = (box.x_px, box.y_px), (box.x_px + box.width_px, box.y_px + box.height_px)
        if len(self._blanks) and ((self._blanks[:, :2] < far) & (self._blanks[:, 2:] > corner)).all(axis=1).any():
            raise DamagedRegionError


def _read(
    levels: Sequence[Level], box: Box, width: int, height: int, read: _Read, progress: Progress = unwatched
) -> Pixels:
    step_x, step_y = box.width_px / width, box.height_px / height
    finest = max(1, min(step_x, step_y)) * _LEVEL_TOLERANCE
    level = next(level for level in reversed(levels) if level.downsample <= finest)
    reduction = level.downsample
    side = max(1, int(_PIECE_PX * reduction / max(step_x, step_y)))

    def piece(left: int, top: int) -> Pixels:
        columns, rows = min(side, width - left), min(side, height - top)
        x, y = (box.x_px + left * step_x) / reduction, (box.y_px + top * step_y) / reduction
        size = max(1, round(columns * step_x / reduction)), max(1, round(rows * step_y / reduction))
        return resized(read(level, x, y, *size), columns, rows)

    if max(width, height) <= side:
        return np.require(piece(0, 0), requirements=["C_CONTIGUOUS", "WRITEABLE"])
    corners = [(left, top) for top in range(0, height, side) for left in range(0, width, side)]
    pixels = np.empty((height, width, 3), np.uint8)
    for done, (left, top) in enumerate(corners, 1):
        pixels[top : top + side, left : left + side] = piece(left, top)
        progress(done / len(corners))
    return pixels


def _with_reduced(levels: Sequence[Level]) -> list[Level]:
    """For the eye: each stored level, and those that fill the gap to the next."""
    shown: list[Level] = []
    for level, coarser in zip(levels, [*(level.downsample for level in levels[1:]), math.inf], strict=True):
        full, *smaller = level.reduced or [level]
        shown += [full, *(one for one in smaller if one.downsample * _LEVEL_TOLERANCE < coarser)]
    return shown


def _strictly(level: Level, x: float, y: float, width: int, height: int) -> Pixels:
    return level.read(x, y, width, height)


def _grey_where_damaged(level: Level, x: float, y: float, width: int, height: int) -> Pixels:
    return salvaged(level, x, y, width, height, _GREY)[0]
