"""Where the tissue is, from colour alone. Sizes are physical, so a needle core counts as a resection does."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from slidesage.arrays import Flags, Floats, Pixels
from slidesage.slides.ink import cells_of, pen_marks
from slidesage.slides.morphology import closed, larger_than, stretched

VERSION = 2
"""Part of the key of everything that is made from a mask. Raise it when masks change."""

MASK_MPP = 8.0

Sensitivity = Literal[-2, -1, 0, 1, 2]

_SMALLEST_FRAGMENT_MM2 = 0.005
_UNSCANNED_BLACK = 3


@dataclass(frozen=True)
class TissueSettings:
    sensitivity: Sensitivity = 0
    """Higher keeps paler tissue and wider gaps. Lower leaves out tinted glass."""
    keep_ink: bool = False
    """For a slide whose own stain was taken for pen."""

    @property
    def method(self) -> str:
        """Another for any other mask."""
        return f"colour-{VERSION}/{self.sensitivity}{'/with-ink' if self.keep_ink else ''}"


USUAL = TissueSettings()


@dataclass(frozen=True)
class _Level:
    faintest_tint: float
    gap_um: float
    largest_filled_hole_mm2: float
    faintest_grain: float = np.inf
    """Of tissue that has no tint at all. Dirt has none either, so the usual level does not look for it."""


_LEVELS = {
    -2: _Level(0.09, 40, 0.005),
    -1: _Level(0.055, 56, 0.02),
    0: _Level(0.035, 88, 0.05),
    1: _Level(0.025, 120, 0.1, 0.015),
    2: _Level(0.017, 168, 0.25, 0.007),
}


@dataclass(frozen=True)
class Tissue:
    mask: Flags
    ink: Flags
    """What was left out as pen, on glass or over tissue."""


def find_tissue(overview: Pixels, mpp: float, settings: TissueSettings = USUAL) -> Tissue:
    """In an overview at `mpp` microns per pixel.

    Stain is whatever is tinted against the slide's own glass. One fixed, faint threshold serves all slides, since a
    threshold fitted to a slide loses pale tissue beside dark. Closing small gaps then keeps fat, which is mostly holes.
    """
    level, glass, pixels_per_mm2 = _LEVELS[settings.sensitivity], _glass_colour(overview), (1000 / mpp) ** 2
    cells = cells_of(overview, glass, mpp)
    ink = np.zeros(overview.shape[:2], bool) if settings.keep_ink else stretched(pen_marks(cells), overview.shape)
    grainy = (cells.grain > level.faintest_grain) & (cells.density > level.faintest_tint)
    stained = (_tinted(overview, glass, level.faintest_tint) | stretched(grainy, overview.shape)) & ~ink
    joined = closed(stained, level.gap_um / mpp)
    holes = scipy.ndimage.binary_fill_holes(joined) & ~joined
    filled = joined | (holes & ~larger_than(holes, level.largest_filled_hole_mm2 * pixels_per_mm2))
    mask = larger_than(filled & ~ink, _SMALLEST_FRAGMENT_MM2 * pixels_per_mm2)
    return Tissue(mask, ink & ((overview[..., 0] | overview[..., 1] | overview[..., 2]) > _UNSCANNED_BLACK))


def _tinted(overview: Pixels, glass: Floats, faintest: float) -> Flags:
    """Stain only takes light away, so the white of an unscanned area has no tint even against tinted glass."""
    red, green, blue = (np.minimum(overview[..., channel] / glass[channel], 1) for channel in range(3))
    tinted: Flags = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue) > faintest
    return tinted


def _glass_colour(overview: Pixels) -> Floats:
    """The usual colour of bright, nearly grey pixels. Pure white is unscanned, and says nothing of the lamp."""
    sample = overview[::3, ::3].reshape(-1, 3).astype(np.float32)
    darkest, brightest = sample.min(axis=1), sample.max(axis=1)
    # Haematoxylin and eosin both absorb green most, so a pixel whose green is clearly lowest is pale tissue.
    pink = sample[:, 1] < np.minimum(sample[:, 0], sample[:, 2]) - 5
    glass = sample[(darkest > 190) & (darkest < 255) & (brightest - darkest < 22) & ~pink]
    colour: Floats = np.median(glass, axis=0) if len(glass) > len(sample) / 50 else np.full(3, 245, np.float32)
    return colour
