"""One level of a tiled TIFF, decoded a tile at a time."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, TiffPage

from slidesage.arrays import Pixels
from slidesage.slides.sources.mosaic import Mosaic
from slidesage.slides.sources.source import DamagedRegionError, Level, as_rgb
from slidesage.slides.sources.stored_tiles import read_directly, stored_in

_END_OF_JPEG = b"\xff\xd9"


def tiled_level(path: Path, planes: Sequence[TiffPage], downsample: float, bits: int = 8) -> Level:
    """`planes` are one RGB page, or a page for each colour. Their file must still be open, and need not stay so."""
    first = planes[0]
    size_px, tile_px = (first.imagewidth, first.imagelength), (first.tilewidth, first.tilelength)
    level = Level(downsample, Mosaic(path, size_px, tile_px, _Tiles(planes, bits).decoded).read, tile_px)
    return read_directly(level, lambda: stored) if (stored := stored_in(path, first)) else level


def has_alpha(page: TiffPage) -> bool:
    return bool(page.extrasamples) and page.extrasamples[0] != EXTRASAMPLE.UNSPECIFIED


class _Tiles:
    def __init__(self, planes: Sequence[TiffPage], bits: int) -> None:
        first = planes[0]
        self._bits, self._has_alpha = bits, has_alpha(first)
        self.across_px, self.down_px = first.tilewidth, first.tilelength
        tiles = math.ceil(first.imagewidth / self.across_px) * math.ceil(first.imagelength / self.down_px)
        # A page that keeps its colours apart has all its red tiles, then all its green ones.
        self._parts = [(page, page.decode, part * tiles) for page in planes for part in range(page.shaped[0])]

    def decoded(self, file: BinaryIO, index: int) -> Pixels | None:
        """None where nothing was scanned."""
        parts = []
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
