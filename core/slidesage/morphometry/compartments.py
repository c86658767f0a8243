"""Splitting a structure's pixels into nuclei, PAS-positive matter and lumen."""

from dataclasses import dataclass

import cv2
import numpy as np

from slidesage.arrays import Flags, Floats, Pixels

COMPARTMENTS = ("nuclei", "pas", "lumen")

Compartments = tuple[Flags, Flags, Flags]
"""In the order of `COMPARTMENTS`. No pixel is in two."""

_HAEMATOXYLIN = (0.644211, 0.716556, 0.266844)
_PAS = (0.175411, 0.972178, 0.154589)
_UNMIXING = np.linalg.pinv([_HAEMATOXYLIN, _PAS]).T.astype(np.float32)
_OPTICAL_DENSITY = -np.log10(np.arange(256).clip(1) / 255).astype(np.float32)
_NUCLEAR_LEAD = 1.5
"""Dense PAS is dark enough to read as haematoxylin too. In a nucleus, haematoxylin is this many times the PAS."""
_PAS_BLUR_PX = 2.0
"""JPEG keeps hue at half the resolution, so thin membranes spread further at 20× than at 40×. This levels them."""
_SMALLEST_HOLE_PX = 10


@dataclass(frozen=True)
class Thresholds:
    """Each definition has its own scales for these, and describes them in its `sliders`."""

    nuclei: float
    pas: float
    lumen: float
    smallest_px: int = 20
    """Smaller specks are dropped. These are pixels as measured, not as scanned."""


def by_stain(pixels: Pixels, mask: Flags, thresholds: Thresholds) -> Compartments:
    """Fixed thresholds, so a structure without nuclei has none. Pale cytoplasm is in no compartment."""
    haematoxylin, pas = stains(pixels)
    lightness = cv2.extractChannel(cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab), 0)
    stained = (haematoxylin > thresholds.nuclei) & (haematoxylin > _NUCLEAR_LEAD * pas)
    nuclei = _as_nuclei(stained, mask, thresholds.smallest_px)
    lumen = _without_specks((lightness > thresholds.lumen * 2.55) & mask & ~nuclei, thresholds.smallest_px)
    rest = mask & ~nuclei & ~lumen
    # The excess is zero elsewhere, so that nuclei, lumen and what lies outside neither add stain nor dilute it.
    excess = cv2.GaussianBlur((pas - thresholds.pas) * rest, (0, 0), _PAS_BLUR_PX, borderType=cv2.BORDER_CONSTANT)
    positive = _without_specks((excess > 0) & rest, thresholds.smallest_px)
    return nuclei, positive, lumen


def stains(pixels: Pixels) -> tuple[Floats, Floats]:
    """The optical density of haematoxylin and of PAS, by colour deconvolution."""
    haematoxylin, pas = cv2.split(cv2.transform(cv2.LUT(pixels, _OPTICAL_DENSITY), _UNMIXING))
    return np.asarray(haematoxylin), np.asarray(pas)


def by_rank(pixels: Pixels, mask: Flags, thresholds: Thresholds) -> Compartments:
    """The lab's rule: the darkest fifth or so is nuclei, what is saturated is PAS-positive, and the rest is lumen."""
    red, green, blue = np.moveaxis(pixels, -1, 0)
    # In floating point and then truncated, as the lab has it, which moves some values down by one.
    brightest = np.maximum(np.maximum(red, green), blue) * (1 / 255)
    dimmest = np.minimum(np.minimum(red, green), blue) * (1 / 255)
    darkness = 255 - (255 * brightest).astype(np.uint8)
    saturation = (255 * ((brightest - dimmest) / np.maximum(brightest, 1e-9))).astype(np.uint8)
    equalised = (255 * (np.bincount(darkness[mask], minlength=256).cumsum() / mask.sum())).astype(np.uint8)
    nuclei = _as_nuclei(equalised[darkness] > thresholds.nuclei, mask, thresholds.smallest_px)
    positive = _without_specks((saturation > thresholds.pas) & mask & ~nuclei, thresholds.smallest_px)
    return nuclei, positive, mask & ~nuclei & ~positive


def _as_nuclei(stained: Flags, mask: Flags, smallest_px: int) -> Flags:
    solid = ~_without_specks(~(stained & mask), _SMALLEST_HOLE_PX)
    return _without_specks(solid & mask, smallest_px)


def _without_specks(mask: Flags, smallest_px: int) -> Flags:
    _, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    inside = np.asarray(labels[mask], np.intp)
    kept = mask.copy()
    kept[mask] = (np.bincount(inside) >= smallest_px).take(inside)
    return kept
