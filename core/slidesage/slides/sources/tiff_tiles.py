"""One level of a tiled TIFF, decoded a tile at a time."""

import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, TiffPage

from slidesage.arrays import Pixels
from slidesage.slides.sources.source import DamagedRegionError, Level, as_rgb

_MOST_CACHED_PIXELS = 1024**2
_ON_THE_GRID = 0.05
_END_OF_JPEG = b"\xff\xd9"


def tiled_level(path: Path, planes: Sequence[TiffPage], downsample: float, bits: int = 8) -> Level:
    """`planes` are one RGB page, or a page for each colour. Their file must still be open, and need not stay so."""
    tiles = _Tiles(path, planes, bits)
    return Level(downsample, tiles.read, (tiles.across_px, tiles.down_px))


def has_alpha(page: TiffPage) -> bool:
    return bool(page.extrasamples) and page.extrasamples[0] != EXTRASAMPLE.UNSPECIFIED


class _Tiles:
    def __init__(self, path: Path, planes: Sequence[TiffPage], bits: int) -> None:
        first = planes[0]
        self._path, self._bits, self._has_alpha = path, bits, has_alpha(first)
        self._width, self._height = first.imagewidth, first.imagelength
        self.across_px, self.down_px = first.tilewidth, first.tilelength
        self._columns = math.ceil(self._width / self.across_px)
        tiles = self._columns * math.ceil(self._height / self.down_px)
        # A page that keeps its colours apart has all its red tiles, then all its green ones.
        self._parts = [(page, page.decode, part * tiles) for page in planes for part in range(page.shaped[0])]

    def read(self, x: float, y: float, width: int, height: int) -> Pixels:
        if max(abs(x - round(x)), abs(y - round(y))) < _ON_THE_GRID:
            return self._whole_pixels(round(x), round(y), width, height)
        around = self._whole_pixels(math.floor(x), math.floor(y), width + 1, height + 1)
        centre = x % 1 + (width - 1) / 2, y % 1 + (height - 1) / 2
        return np.asarray(cv2.getRectSubPix(around, (width, height), centre), np.uint8)

    def _whole_pixels(self, x: int, y: int, width: int, height: int) -> Pixels:
        pixels = np.full((height, width, 3), 255, np.uint8)
        tile_at = _cached if self.across_px * self.down_px <= _MOST_CACHED_PIXELS else _Tiles.decoded
        for row, into_rows, from_rows in _spans(y, height, self.down_px, self._height):
            for column, into_columns, from_columns in _spans(x, width, self.across_px, self._width):
                if (tile := tile_at(self, row * self._columns + column)) is not None:
                    pixels[into_rows, into_columns] = tile[from_rows, from_columns]
        return pixels

    def decoded(self, index: int) -> Pixels | None:
        """None where nothing was scanned."""
        parts = []
        with self._path.open("rb") as file:
            try:
                for page, decode, first in self._parts:
                    if not (size := page.databytecounts[first + index]):
                        return None
                    file.seek(page.dataoffsets[first + index])
                    stored = file.read(size)
                    # libjpeg fills the rest of an unfinished tile with grey, and carries on.
                    if len(stored) < size or (page.compression == COMPRESSION.JPEG and _END_OF_JPEG not in stored):
                        raise DamagedRegionError
                    samples = decode(stored, first + index, jpegtables=page.jpegtables, _fullsize=True)[0]
                    parts.append(np.asarray(samples).reshape(self.down_px, self.across_px, page.shaped[-1]))
                return as_rgb(parts[0] if len(parts) == 1 else np.dstack(parts), self._bits, self._has_alpha)
            except Exception:  # Decoders raise errors of every kind.
                raise DamagedRegionError from None


_cached = lru_cache(maxsize=64)(_Tiles.decoded)


def _spans(start: int, length: int, tile: int, extent: int) -> list[tuple[int, slice, slice]]:
    """Along one axis: each tile that is met, where its pixels go, and which they are."""
    low, high, spans = max(0, start), min(extent, start + length), []
    for index in range(low // tile, math.ceil(high / tile) if high > low else 0):
        first, last = max(low, index * tile), min(high, (index + 1) * tile)
        spans.append((index, slice(first - start, last - start), slice(first - index * tile, last - index * tile)))
    return spans
