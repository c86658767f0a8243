"""Pen marks on a slide.

Colour alone cannot tell red pen from blood, black pen from packed nuclei, or blue pen from trichrome. But a pen writes
on the coverslip, out of focus: it adds optical density and no grain, whereas tissue is grainy in step with its density.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from slidesage.arrays import Flags, Floats, Pixels
from slidesage.slides.morphology import closed, dilated, opened, parts_with

_CELL_UM = 24
_THINNEST_STROKE_UM = 72
_LEAST_SURE_SHARE = 0.03
_STRAY_LIGHT = 4
"""In grey levels. It keeps the density of black finite."""


@dataclass(frozen=True)
class Cells:
    """A slide in squares of about `_CELL_UM`."""

    red: Floats
    green: Floats
    blue: Floats
    """Optical densities, against the slide's own glass."""
    grain: Floats
    """How much the density varies from one pixel to the next."""
    mpp: float

    @cached_property
    def density(self) -> Floats:
        return (self.red + self.green + self.blue) / 3

    @cached_property
    def roughness(self) -> Floats:
        """About 0.1 to 0.2 in tissue, half of that under a pen, and near 0 in pen on glass."""
        return self.grain / np.maximum(self.density, 0.05)


def cells_of(overview: Pixels, glass: Floats, mpp: float) -> Cells:
    shrink = max(1, _CELL_UM / mpp)
    size = max(1, round(overview.shape[1] / shrink)), max(1, round(overview.shape[0] / shrink))
    tables = np.log((glass[:, None] + _STRAY_LIGHT) / (np.arange(256) + _STRAY_LIGHT)).astype(np.float32)
    densities = [cv2.LUT(cv2.extractChannel(overview, channel), tables[channel]) for channel in range(3)]
    mean = (densities[0] + densities[1] + densities[2]) / 3

    def usual(values: np.ndarray, across: int) -> Floats:
        """By the median, which is blind to the edge of a stroke."""
        return np.asarray(cv2.medianBlur(cv2.resize(values, size, interpolation=cv2.INTER_AREA), across), np.float32)

    red, green, blue = (usual(density, 3) for density in densities)
    return Cells(red, green, blue, usual(np.abs(mean - cv2.medianBlur(mean, 3)), 5), mpp * shrink)


def pen_marks(cells: Cells) -> Flags:
    """True on each cell of a stroke, and on its blurred edge."""
    marks = _blue_or_green(cells) | _black(cells) | _red(cells)
    return dilated(closed(marks, 2 * _THINNEST_STROKE_UM / cells.mpp), _THINNEST_STROKE_UM / cells.mpp)


def _strokes(cells: Cells, possibly: Flags, surely: Flags) -> Flags:
    """A stroke is followed from where it can only be pen, as on glass, to where it could be tissue too."""
    return parts_with(opened(possibly, _THINNEST_STROKE_UM / cells.mpp), surely, _LEAST_SURE_SHARE)


def _blue_or_green(cells: Cells) -> Flags:
    """These absorb red light most, which neither eosin, PAS, DAB nor the haematoxylin of H&E does."""
    red, green, blue, roughness = cells.red, cells.green, cells.blue, cells.roughness
    cool = (red > 0.06) & (red > 0.88 * green) & (red > 0.6 * blue)
    light, dense, greenish = (red > 0.3) & (red > 1.35 * green), red > 1.2, (red > 0.6) & (blue > 0.75 * green)
    vivid = (red > green) & (light | dense | greenish)
    strokes = _strokes(cells, cool, vivid & (roughness < 0.05))

    # Trichrome, Alcian blue and the counterstain of immunohistochemistry have these colours too, with tissue's grain.
    tissue = (roughness > 0.1) & (cells.density > 0.08)
    stain = tissue & cool & (red > green)
    if stain.sum() > 0.25 * tissue.sum() or (stain & ~strokes).sum() > 0.02 * tissue.sum():
        return _strokes(cells, cool & (roughness < 0.065), vivid & (roughness < 0.02))
    return strokes


def _black(cells: Cells) -> Flags:
    channels = np.stack([cells.red, cells.green, cells.blue])
    least, most = channels.min(axis=0), channels.max(axis=0)
    dark, grey = (least > 0.7) & (least > 0.58 * most), (least > 0.25) & (least > 0.8 * most)
    surely = dark & (least > 0.68 * most) & (cells.roughness < 0.03)
    return _strokes(cells, (dark | grey) & (cells.roughness < 0.07), surely)


def _red(cells: Cells) -> Flags:
    """Pen lets more red light through than blood does, and less blue than eosin."""
    red, green, blue, roughness = cells.red, cells.green, cells.blue, cells.roughness
    warm = (green > 0.25) & (red < 0.4 * green) & (blue > 0.62 * green) & (blue < 1.4 * green)
    return _strokes(cells, warm & (roughness < 0.08), (green > 0.9) & (red < 0.2 * green) & (roughness < 0.025))
