"""Any region of a level, put together from its tiles. One that it shares with a neighbour is decoded once."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from cachetools import LRUCache

from slidesage.arrays import Pixels

_USUAL_BYTES = 32 << 20
_ON_THE_GRID = 0.05
_READ_BYTES = 64 << 10
"""Neighbours in a row mostly lie side by side in the file, and then come with one call of the system."""


@dataclass(frozen=True, eq=False)
class Mosaic:
    path: Path
    size_px: tuple[int, int]
    tile_px: tuple[int, int]
    decode: Callable[[BinaryIO, int], Pixels | None]
    """The tile of this number, counted row by row. None where nothing was scanned."""

    def read(self, x: float, y: float, width: int, height: int) -> Pixels:
        if max(abs(x - round(x)), abs(y - round(y))) < _ON_THE_GRID:
            return self._whole_pixels(round(x), round(y), width, height)
        around = self._whole_pixels(math.floor(x), math.floor(y), width + 1, height + 1)
        centre = x % 1 + (width - 1) / 2, y % 1 + (height - 1) / 2
        return np.asarray(cv2.getRectSubPix(around, (width, height), centre), np.uint8)

    @property
    def columns(self) -> int:
        return math.ceil(self.size_px[0] / self.tile_px[0])

    def _whole_pixels(self, x: int, y: int, width: int, height: int) -> Pixels:
        pixels = np.full((height, width, 3), 255, np.uint8)
        columns = _spans(x, width, self.tile_px[0], self.size_px[0])
        with self.path.open("rb", buffering=_READ_BYTES) as file:
            for row, into_rows, from_rows in _spans(y, height, self.tile_px[1], self.size_px[1]):
                for column, into_columns, from_columns in columns:
                    into = pixels[into_rows, into_columns]
                    if (tile := _recent.tile(self, file, row * self.columns + column, into.size)) is not None:
                        into[:] = tile[from_rows, from_columns]
        return pixels


class _Recent:
    """The decoded tiles of all the slides that this process has open, each until all of it has been read.

    Neither patches nor a viewer's tiles overlap, so it is seldom wanted again.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.start_anew(_USUAL_BYTES)

    def start_anew(self, size_bytes: int) -> None:
        self._tiles = LRUCache[tuple[Mosaic, int], tuple[Pixels, int]](size_bytes, lambda kept: kept[0].nbytes)

    def tile(self, mosaic: Mosaic, file: BinaryIO, index: int, wanted_bytes: int) -> Pixels | None:
        tiles, key = self._tiles, (mosaic, index)
        with self._lock:
            kept = tiles.get(key)
        if (tile := kept[0] if kept else mosaic.decode(file, index)) is None:
            return None
        with self._lock:
            _, unread_bytes = tiles.pop(key, (tile, tile.nbytes))
            if unread_bytes > wanted_bytes and tile.nbytes <= tiles.maxsize:
                tiles[key] = tile, unread_bytes - wanted_bytes
        return tile


_recent = _Recent()


@contextmanager
def room_for_tiles(size_bytes: int) -> Iterator[None]:
    """For a pass over a slide, in which each row of patches shares tiles with the next."""
    _recent.start_anew(size_bytes)
    try:
        yield
    finally:
        _recent.start_anew(_USUAL_BYTES)


def _spans(start: int, length: int, tile: int, extent: int) -> list[tuple[int, slice, slice]]:
    """Along one axis: each tile that is met, where its pixels go, and which they are."""
    low, high, spans = max(0, start), min(extent, start + length), []
    for index in range(low // tile, math.ceil(high / tile) if high > low else 0):
        first, last = max(low, index * tile), min(high, (index + 1) * tile)
        spans.append((index, slice(first - start, last - start), slice(first - index * tile, last - index * tile)))
    return spans
