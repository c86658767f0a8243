"""One structure's pixels, cut from its slide."""

import math
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Flags, Pixels
from slidesage.outlines.raster import filled
from slidesage.outlines.shapes import Shape
from slidesage.slides.reader import Box, Slide

MEASURING_MPP = 0.5
MOST_PIXELS = 25_000_000
"""Of one structure's box: 2.5 mm square at the measuring scale."""

_CLOSE_ENOUGH = 0.02
"""Resampling by less than this would blur more than it corrects."""


class UnmeasurableError(Exception):
    """Why one structure is left out."""


@dataclass(frozen=True)
class Crop:
    pixels: Pixels
    mask: Flags
    pixel_size: float = 1.0
    """In the unit that lengths are given in."""
    shown: Pixels | None = None
    """The same pixels in sRGB, for pictures. Measurements use the stored colours."""


def at_fixed_scale(slide: Slide, mpp: float, shape: Shape) -> Crop:
    """At `MEASURING_MPP`, so that a texture or a size filter means the same at 20× and at 40×."""
    reduction = MEASURING_MPP / mpp
    if abs(reduction / max(1, round(reduction)) - 1) < _CLOSE_ENOUGH:
        reduction = round(reduction)
    step = max(1, round(reduction))  # On the pyramid's own grid, its pixels are read as they are.
    left, top = (math.floor(edge / step) * step for edge in shape.bounds[:2])
    right, bottom = (math.ceil(edge / step) * step for edge in shape.bounds[2:])
    box = Box(left, top, right - left, bottom - top)
    width, height = (max(1, round(side / reduction)) for side in (box.width_px, box.height_px))
    _check_size(width, height)
    pixel_um = mpp * math.sqrt(box.width_px * box.height_px / (width * height))
    return Crop(slide.read(box, width, height), _mask(shape, box, width, height), pixel_um)


def as_scanned(slide: Slide, mpp: float, shape: Shape) -> Crop:
    """The lab's crop: level 0 between truncated limits, with the pixels at whole coordinates on or in the shape."""
    left, top, right, bottom = map(int, shape.bounds)
    width, height = right - left, bottom - top
    _check_size(width, height)
    mask = _mask(shape.buffer(0.01, quad_segs=1), Box(left - 0.5, top - 0.5, width, height), width, height)
    return Crop(slide.read(Box(left, top, width, height), width, height), mask)


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise UnmeasurableError("Not measured, as too large for one structure")
    if min(width, height) < 2:
        raise UnmeasurableError("Not measured, as too small")


def _mask(shape: Shape, box: Box, width: int, height: int) -> Flags:
    mask = filled(shape, box, width, height)
    if not np.any(mask):
        raise UnmeasurableError("Not measured, as too small")
    return mask
