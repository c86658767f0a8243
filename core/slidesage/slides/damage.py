"""Reading around the tiles that do not decode, and saying when they are too many."""

import math
from contextlib import suppress

import numpy as np

from slidesage.arrays import Floats, Pixels
from slidesage.slides.limits import MOST_DAMAGED_AREA
from slidesage.slides.sources.source import COPY_AGAIN, DamagedRegionError, Level

_LEAST_CELL_PX = 128
"""Each failure costs a reopening, and some formats have tiles that are 8 pixels high."""


def salvaged(level: Level, x: float, y: float, width: int, height: int, fill: int) -> tuple[Pixels, list[Floats]]:
    """The pixels, with the grey `fill` for damaged tiles, and those tiles' left, top, right and bottom at level 0."""
    with suppress(DamagedRegionError):
        return level.read(x, y, width, height), []
    x, y = round(x), round(y)
    pixels, lost = np.full((height, width, 3), fill, np.uint8), []
    for top, bottom in _cells(y, height, level.tile_px[1]):
        for left, right in _cells(x, width, level.tile_px[0]):
            try:
                pixels[top - y : bottom - y, left - x : right - x] = _inside(level, left, top, right, bottom)
            except DamagedRegionError:
                lost.append(np.array([left, top, right, bottom], float) * level.downsample)
    return pixels, lost


def check_damage(boxes: Floats, width_px: int, height_px: int) -> float:
    """The share of the slide that these boxes cover, where that can be borne."""
    inside = np.clip(np.unique(boxes.reshape(-1, 4), axis=0), 0, [width_px, height_px] * 2)
    return borne(float((inside[:, 2:] - inside[:, :2]).prod(axis=1).sum()) / (width_px * height_px))


def borne(share: float) -> float:
    if share > MOST_DAMAGED_AREA:
        raise DamagedRegionError(f"More than {MOST_DAMAGED_AREA:.0%} of the slide is damaged. {COPY_AGAIN}")
    return share


def _inside(level: Level, left: int, top: int, right: int, bottom: int) -> Pixels:
    """A reduced level is read a fraction of a pixel off its grid, which would touch the damaged tile next door."""
    if level.downsample == 1 or min(right - left, bottom - top) < 3:
        return level.read(left, top, right - left, bottom - top)
    return np.pad(level.read(left + 1, top + 1, right - left - 2, bottom - top - 2), [(1, 1), (1, 1), (0, 0)], "edge")


def _cells(start: int, length: int, tile_px: int) -> list[tuple[int, int]]:
    side, end = tile_px * math.ceil(_LEAST_CELL_PX / tile_px), start + length
    return [(max(start, edge), min(end, edge + side)) for edge in range(start // side * side, end, side)]
