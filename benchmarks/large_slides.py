"""Slides of any size in moments, for the benchmarks and the tests."""

from pathlib import Path

import numpy as np
import tifffile

from slidesage.arrays import Pixels
from slidesage.slides.deep_zoom import as_jpeg

_TILE_PX = 256
_STRIP_PX = 16


def write_repeated_tiles(path: Path, width: int, height: int, downsamples: tuple[int, ...] = (1,)) -> Path:
    """At 40×. Every tile is the same JPEG."""
    tile = as_jpeg(_grain(_TILE_PX, _TILE_PX))
    with tifffile.TiffWriter(path, bigtiff=True) as tiff:
        for by in downsamples:
            tiff.write(
                (tile for _ in range(0, height // by, _TILE_PX) for _ in range(0, width // by, _TILE_PX)),
                shape=(height // by, width // by, 3),
                dtype=np.uint8,
                tile=(_TILE_PX, _TILE_PX),
                compression="jpeg",
                subfiletype=int(by > 1),
                resolution=(40_000 / by, 40_000 / by),
                resolutionunit="CENTIMETER",
                metadata=None,
            )
    return path


def write_repeated_strips(path: Path, width: int, height: int) -> Path:
    strip = as_jpeg(_grain(width, _STRIP_PX))
    every = (strip for _ in range(0, height, _STRIP_PX))
    tifffile.imwrite(path, every, shape=(height, width, 3), dtype=np.uint8, rowsperstrip=_STRIP_PX, compression="jpeg")
    return path


def write_declaring(path: Path, width: int, height: int, tiled: bool = False) -> Path:
    """A tiny TIFF whose header claims this size."""
    tifffile.imwrite(path, _grain(16, 16), tile=(16, 16) if tiled else None, compression="zlib")
    with tifffile.TiffFile(path, mode="r+") as tiff:
        for name, value in {"ImageWidth": width, "ImageLength": height, "RowsPerStrip": height}.items():
            if tag := tiff.pages.first.tags.get(name):
                tag.overwrite(value)
    return path


def _grain(width: int, height: int) -> Pixels:
    blocks = np.random.default_rng(0).integers(120, 230, (height // 8, width // 8, 3), np.uint8)
    return blocks.repeat(8, axis=0).repeat(8, axis=1)
