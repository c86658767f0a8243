"""The tiling of the morphometry paper: Otsu's threshold, and every tile that is at most 90% background."""

import math

import cv2

from slidesage.slides.patches import PatchGrid, PatchSize, patch_grid
from slidesage.slides.reader import Slide

OTSU = "otsu-1"
"""Part of the key of the features that are made with it. Raise the number when its tiles change."""

_MOST_BACKGROUND = 0.9
_PIXELS_ACROSS_A_TILE = 32
_MOST_PIXELS = 64_000_000


def otsu_grid(slide: Slide, slide_mpp: float, size: PatchSize) -> PatchGrid:
    """Tissue is the darker side of one threshold on the whole slide's grey levels."""
    width, height = slide.width_px, slide.height_px
    shrink = max(1, size.side_um / slide_mpp / _PIXELS_ACROSS_A_TILE, math.sqrt(width * height / _MOST_PIXELS))
    grey = cv2.cvtColor(slide.overview(math.ceil(width / shrink), math.ceil(height / shrink)), cv2.COLOR_RGB2GRAY)
    threshold, _ = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
    return patch_grid(grey <= threshold, width, height, slide_mpp, size, least_tissue=1 - _MOST_BACKGROUND)
