"""A plain tile server, with no accounts: OpenSlide, then Pillow for the size, the colours and the JPEG."""

import io
from functools import cache
from pathlib import Path

import openslide
from PIL import ImageCms

from benchmarks.scans import TOP_LEVEL, Tile
from slidesage.slides.deep_zoom import JPEG_QUALITY, TILE_PX


@cache
def _open(path: Path) -> tuple[openslide.OpenSlide, ImageCms.ImageCmsTransform | None]:
    slide, srgb = openslide.OpenSlide(path), ImageCms.createProfile("sRGB")
    return slide, ImageCms.buildTransform(slide.color_profile, srgb, "RGB", "RGB") if slide.color_profile else None


def plain_tile(path: Path, tile: Tile) -> bytes:
    (slide, to_srgb), (deep_zoom_level, column, row) = _open(path), tile
    downsample = 2 ** (TOP_LEVEL - deep_zoom_level)
    level = slide.get_best_level_for_downsample(downsample)
    factor, span_px = round(downsample / slide.level_downsamples[level]), TILE_PX * downsample
    region = slide.read_region((column * span_px, row * span_px), level, (TILE_PX * factor, TILE_PX * factor))
    picture = region.convert("RGB").reduce(factor)
    (to_srgb.apply(picture) if to_srgb else picture).save(jpeg := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
    return jpeg.getvalue()
