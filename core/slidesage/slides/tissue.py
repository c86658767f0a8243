"""Where the tissue is, from colour alone. Sizes are physical, so a needle core counts as a resection does."""

import cv2
import numpy as np
from scipy import ndimage

from slidesage.arrays import Flags, Floats, Pixels

VERSION = 1
"""Part of the key of everything that is made from a mask. Raise it when masks change."""

MASK_MPP = 8.0

_FAINTEST_TINT = 0.035
_GAP_UM = 56
_LARGEST_FILLED_HOLE_MM2 = 0.05
_SMALLEST_FRAGMENT_MM2 = 0.005


def tissue_mask(overview: Pixels, mpp: float) -> Flags:
    """True on tissue, for an overview at `mpp` microns per pixel.

    Stain is whatever is tinted against the slide's own glass. One fixed, faint threshold serves all slides, since a
    threshold fitted to a slide loses pale tissue beside dark. Closing small gaps then keeps fat, which is mostly holes.
    """
    stained = _stained(overview)
    gap = max(1, round(_GAP_UM / mpp)) | 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (gap, gap))
    closed = cv2.morphologyEx(stained.astype(np.uint8), cv2.MORPH_CLOSE, disc).astype(bool)
    pixels_per_mm2 = (1000 / mpp) ** 2
    holes = ndimage.binary_fill_holes(closed) & ~closed
    filled = closed | (holes & ~_larger_than(holes, _LARGEST_FILLED_HOLE_MM2 * pixels_per_mm2))
    return _larger_than(filled, _SMALLEST_FRAGMENT_MM2 * pixels_per_mm2)


def _stained(overview: Pixels) -> Flags:
    red, green, blue = (overview[..., channel] / glass for channel, glass in enumerate(_glass_colour(overview)))
    brightest = np.maximum(np.maximum(red, green), blue)
    tint = brightest - np.minimum(np.minimum(red, green), blue)
    black_ink = (brightest < 0.35) & (tint < 0.08)
    green_ink = (green > red + 0.1) & (green > blue + 0.02)
    stained: Flags = (tint > _FAINTEST_TINT) & ~black_ink & ~green_ink
    return stained


def _glass_colour(overview: Pixels) -> Floats:
    """The usual colour of bright, nearly grey pixels. Pure white is unscanned, and says nothing of the lamp."""
    sample = overview[::3, ::3].reshape(-1, 3).astype(np.float32)
    darkest, brightest = sample.min(axis=1), sample.max(axis=1)
    # Haematoxylin and eosin both absorb green most, so a pixel whose green is clearly lowest is pale tissue.
    pink = sample[:, 1] < np.minimum(sample[:, 0], sample[:, 2]) - 5
    glass = sample[(darkest > 190) & (darkest < 255) & (brightest - darkest < 22) & ~pink]
    colour: Floats = np.median(glass, axis=0) if len(glass) > len(sample) / 50 else np.full(3, 245, np.float32)
    return colour


def _larger_than(mask: Flags, pixels: float) -> Flags:
    labels, _ = ndimage.label(mask)
    large: Flags = mask & (np.bincount(labels.ravel()) > pixels)[labels]
    return large
