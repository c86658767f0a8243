"""Haralick's measures of how the greys of neighbouring pixels go together."""

import math

import cv2
import numpy as np

from slidesage.arrays import Flags, Floats, Pixels
from slidesage.morphometry.compartments import Compartments

LEVELS = 32
"""With all 256, few pairs of greys would occur twice in a small compartment, and energy would measure its size."""

_WEIGHTS = np.array([0.2125, 0.7154, 0.0721])
_ALL, _HEAD, _TAIL = slice(None), slice(None, -1), slice(1, None)
_ACROSS = (_ALL, _HEAD), (_ALL, _TAIL)
_NEIGHBOURS = (
    _ACROSS,
    ((_HEAD, _ALL), (_TAIL, _ALL)),
    ((_HEAD, _HEAD), (_TAIL, _TAIL)),
    ((_HEAD, _TAIL), (_TAIL, _HEAD)),
)


def grey(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.transform(pixels, _WEIGHTS[None]), np.uint8)


def pairs_within(pixels: Pixels, compartments: Compartments) -> list[Floats]:
    """For each compartment, how often two greys are neighbours inside it, in any of the four directions."""
    # Each compartment gets a range of codes to itself, so that one count serves all three.
    codes = grey(pixels) // np.uint8(256 // LEVELS)
    for number, compartment in enumerate(compartments, 1):
        codes += compartment.view(np.uint8) * np.uint8(number * LEVELS)
    counts = np.sum([_counts(codes[here], codes[there], 4 * LEVELS) for here, there in _NEIGHBOURS], axis=0)
    return [counts[start : start + LEVELS, start : start + LEVELS] for start in range(LEVELS, 4 * LEVELS, LEVELS)]


def pairs_on_black(pixels: Pixels, compartments: Compartments) -> list[Floats]:
    """The lab's count: all 256 greys, left to right only, with everything outside the compartment taken as black."""
    truncated = (255 * ((pixels * (1 / 255)) @ _WEIGHTS)).astype(np.uint8)

    def pairs(compartment: Flags) -> Floats:
        shown = truncated * compartment
        return _counts(shown[_ACROSS[0]], shown[_ACROSS[1]], 256)

    return [pairs(compartment) for compartment in compartments]


def haralick(counts: Floats) -> dict[str, float]:
    """Nothing without pairs, and no correlation for a single grey."""
    symmetric = (counts + counts.T).ravel()
    occupied = np.flatnonzero(symmetric > 0)
    if not len(occupied):
        return {}
    i, j = np.divmod(occupied, len(counts))
    p = symmetric[occupied].astype(np.float64)
    p /= p.sum()
    squared_step = (i - j) ** 2.0
    contrast = p @ squared_step
    measures = {"contrast": contrast, "homogeneity": p @ (1 / (1 + squared_step)), "energy": math.sqrt(p @ p)}
    if len(occupied) > 1:
        # Both greys of a pair have this variance, so contrast = 2 × variance × (1 − correlation).
        measures["correlation"] = 1 - contrast / (2 * p @ (i - p @ i) ** 2)
    return measures


def _counts(here: Pixels, there: Pixels, levels: int) -> Floats:
    if not here.size:
        return np.zeros((levels, levels), np.float32)
    return np.asarray(cv2.calcHist([here, there], [0, 1], None, [levels, levels], [0, levels, 0, levels]))
