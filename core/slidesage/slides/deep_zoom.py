"""Tiles for a Deep Zoom viewer. Level 0 is one pixel, and each level doubles the one before."""

import math

import imagecodecs
import numpy as np

from slidesage.arrays import Pixels
from slidesage.slides.reader import Box, Slide

TILE_PX = 512
JPEG_QUALITY = 88


def deep_zoom_tile(slide: Slide, level: int, column: int, row: int) -> Pixels | None:
    """The tile, cut short at the slide's edges, or None where the slide has no such tile."""
    top_level = math.ceil(math.log2(max(slide.width_px, slide.height_px)))
    if not 0 <= level <= top_level or min(column, row) < 0:
        return None
    downsample = 2 ** (top_level - level)
    left, top = column * TILE_PX, row * TILE_PX
    width = min(TILE_PX, math.ceil(slide.width_px / downsample) - left)
    height = min(TILE_PX, math.ceil(slide.height_px / downsample) - top)
    if min(width, height) <= 0:
        return None
    box = Box(left * downsample, top * downsample, width * downsample, height * downsample)
    return slide.display(box, width, height, around_damage=True)


def as_jpeg(pixels: Pixels) -> bytes:
    return bytes(imagecodecs.jpeg8_encode(np.ascontiguousarray(pixels), JPEG_QUALITY))
