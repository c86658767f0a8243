"""A plain tile server, with no accounts: OpenSlide, and Pillow for the levels in between and for the JPEG."""

import io
from functools import cache
from pathlib import Path

import openslide

from benchmarks.scans import TOP_LEVEL, Tile
from slidesage.slides.deep_zoom import JPEG_QUALITY, TILE_PX

_open = cache(openslide.OpenSlide)


def plain_tile(path: Path, tile: Tile) -> bytes:
    slide, (deep_zoom_level, column, row) = _open(path), tile
    downsample = 2 ** (TOP_LEVEL - deep_zoom_level)
    level = slide.get_best_level_for_downsample(downsample)
    factor, span_px = round(downsample / slide.level_downsamples[level]), TILE_PX * downsample
    region = slide.read_region((column * span_px, row * span_px), level, (TILE_PX * factor, TILE_PX * factor))
    region.convert("RGB").reduce(factor).save(jpeg := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
    return jpeg.getvalue()
