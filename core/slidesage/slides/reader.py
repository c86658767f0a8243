"""Pixels of a slide, asked for in level-0 coordinates. Nobody outside this file chooses a pyramid level."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import openslide
from PIL import Image

from slidesage.arrays import Pixels
from slidesage.errors import SlideError
from slidesage.progress import Progress, unwatched
from slidesage.slides.colour import to_srgb

_SHARED_CACHE = openslide.OpenSlideCache(128 << 20)
_LEVEL_TOLERANCE = 1.02
_PIECE_PX = 2048
"""The longest side that is read at once, so that a slide without a pyramid needs no more memory than one with."""


class DamagedRegionError(SlideError):
    """Part of a slide does not decode. The rest may."""


@dataclass(frozen=True)
class Box:
    """A rectangle in level-0 pixels."""

    x_px: float
    y_px: float
    width_px: float
    height_px: float


class Slide:
    """An open slide, safe to read from several threads. It closes when the last reference to it goes."""

    def __init__(self, path: Path, pyramid: Path | None = None) -> None:
        self.path = path
        self._handle = _open(path)
        self.width_px, self.height_px = self._handle.dimensions
        self.properties = dict(self._handle.properties)
        x, y, width, height = (
            self.properties.get(f"openslide.bounds-{name}") for name in ("x", "y", "width", "height")
        )
        self.bounds = Box(int(x or 0), int(y or 0), int(width or self.width_px), int(height or self.height_px))
        """The scanned area. QuPath shows only this, and counts from its corner."""
        self.damaged_share = 0.0
        """Of the slide's area, as far as the first open and `overview` have found."""
        profile = self._handle.color_profile
        self._profile = profile.tobytes() if profile else None
        self._background = "#" + self.properties.get(openslide.PROPERTY_NAME_BACKGROUND_COLOR, "FFFFFF")
        self._reported = self._handle.level_downsamples
        self._downsamples = [
            _true_downsample(reported, self._handle.dimensions, size)
            for reported, size in zip(self._reported, self._handle.level_dimensions, strict=True)
        ]

    def read(self, box: Box, width: int, height: int) -> Pixels:
        """The box at `width` × `height` pixels, with the slide's background colour where nothing was scanned."""
        level = self._level_for(min(box.width_px / width, box.height_px / height))
        if max(box.width_px, box.height_px) / self._downsamples[level] > _PIECE_PX and min(width, height) > 1:
            return self._read_in_pieces(box, width, height, level, unwatched, skip_damage=False)
        return self._read_piece(box, width, height, level)

    def display(self, box: Box, width: int, height: int) -> Pixels:
        """As `read`, in sRGB: for people to look at."""
        return self.in_srgb(self.read(box, width, height))

    def in_srgb(self, pixels: Pixels) -> Pixels:
        """Pixels that were read from this slide, converted by its ICC profile."""
        return to_srgb(self._profile)(pixels)

    def overview(self, width: int, height: int, progress: Progress = unwatched) -> Pixels:
        """The whole slide. Damaged parts come out as glass, unless they are more than a tenth of it."""
        level = self._level_for(self.width_px / width)
        whole = Box(0, 0, self.width_px, self.height_px)
        return self._read_in_pieces(whole, width, height, level, progress, skip_damage=True)

    def _level_for(self, downsample: float) -> int:
        return max(i for i, d in enumerate(self._downsamples) if i == 0 or d <= downsample * _LEVEL_TOLERANCE)

    def _read_piece(self, box: Box, width: int, height: int, level: int) -> Pixels:
        downsample = self._downsamples[level]
        # OpenSlide divides the corner by the factor that it reports, which would drift across a large slide.
        x, y = (round(corner / downsample * self._reported[level]) for corner in (box.x_px, box.y_px))
        size = max(1, round(box.width_px / downsample)), max(1, round(box.height_px / downsample))
        try:
            region = self._handle.read_region((x, y), level, size)
        except openslide.OpenSlideError:
            # One failed read spoils a handle for every thread, so the fault may lie with another region.
            self._handle = _open(self.path)
            try:
                region = _open(self.path).read_region((x, y), level, size)
            except openslide.OpenSlideError as error:
                raise DamagedRegionError(f"Part of the slide is damaged ({error}).") from error
        flat = Image.new("RGB", size, self._background)
        flat.paste(region, mask=region)
        return resized(np.asarray(flat), width, height)

    def _read_in_pieces(
        self, box: Box, width: int, height: int, level: int, progress: Progress, *, skip_damage: bool
    ) -> Pixels:
        step_x, step_y = box.width_px / width, box.height_px / height
        side = max(1, int(_PIECE_PX * self._downsamples[level] / max(step_x, step_y)))
        corners = [(left, top) for top in range(0, height, side) for left in range(0, width, side)]
        pixels, damaged = np.full((height, width, 3), 255, np.uint8), 0
        for done, (left, top) in enumerate(corners, 1):
            piece = pixels[top : top + side, left : left + side]
            rows, columns = piece.shape[:2]
            part = Box(box.x_px + left * step_x, box.y_px + top * step_y, columns * step_x, rows * step_y)
            try:
                piece[:] = self._read_piece(part, columns, rows, level)
            except DamagedRegionError:
                damaged += 1
                if not skip_damage or damaged > len(corners) / 10:
                    raise
            progress(done / len(corners))
        return pixels


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    if pixels.shape[:2] == (height, width):
        return pixels
    method = cv2.INTER_AREA if width < pixels.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method), np.uint8)


def _open(path: Path) -> openslide.OpenSlide:
    if not path.is_file():
        raise SlideError("The slide's file is missing. Put it back, or add the slide again from where it is now.")
    try:
        handle = openslide.OpenSlide(path)
    except openslide.OpenSlideUnsupportedFormatError as error:
        raise SlideError(
            "The file is cut short, or is not a slide that OpenSlide reads. Copy it from the scanner again, or "
            "convert it to a tiled TIFF, for example with `vips tiffsave IN OUT.tif --tile --pyramid`."
        ) from error
    except openslide.OpenSlideError as error:
        raise SlideError(f"The file is damaged ({error}). Copy it from the scanner again.") from error
    handle.set_cache(_SHARED_CACHE)
    return handle


def _true_downsample(reported: float, full: tuple[int, int], level: tuple[int, int]) -> float:
    """A level made by dividing by 16 and rounding its size is reported as 16.002. Give 16."""
    whole = round(reported)
    rounded = all(
        math.floor(side / whole) - 1 <= reduced <= math.ceil(side / whole)
        for side, reduced in zip(full, level, strict=True)
    )
    return whole if rounded else reported
