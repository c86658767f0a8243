"""A TIFF's JPEG and JPEG 2000 tiles, decoded directly: several times as fast as through a general reader.

Tags can lie about colours. So each level is first compared with the general reader, which goes on serving it if the two
differ.
"""

import gc
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import imagecodecs
import numpy as np
import simplejpeg
from cachetools import cached
from tifffile import COMPRESSION, PHOTOMETRIC, TiffFile, TiffFileError, TiffPage

from slidesage.arrays import Integers, Pixels
from slidesage.slides.sources.codestreams import without_detail
from slidesage.slides.sources.mosaic import Mosaic
from slidesage.slides.sources.source import DamagedRegionError, Level, resized

_REDUCTIONS = (1, 2, 4)
_TILES_TRIED, _TILES_COMPARED = 8, 2
_SAME, _ALIKE = 0.1, 6.0
"""Mean differences, of 255: for an encoder, and for the eye, where a level is off OpenSlide's grid or is reduced."""
_IN_ONE_ROW = 5
_NO_COLOUR_TRANSFORM = b"\xff\xee\0\x0eAdobe\0\x64\0\0\0\0\0"
_JPEG_2000 = (COMPRESSION.APERIO_JP2000_RGB, COMPRESSION.APERIO_JP2000_YCBC, COMPRESSION.JPEG2000)

_Decode = Callable[[bytes, tuple[int, int], int], Pixels]
"""What is stored, the width and height that it should give, and by how much that is reduced."""


class _NotStoredError(Exception):
    """Formats have their own ideas of what an absent tile shows."""


@dataclass(frozen=True)
class Stored:
    """Where a level's tiles are."""

    path: Path
    size_px: tuple[int, int]
    offsets: Integers
    sizes: Integers
    decode: _Decode

    def tile(self, tile_px: tuple[int, int], by: int, file: BinaryIO, index: int) -> Pixels:
        if index >= len(self.sizes) or not self.sizes[index]:
            raise _NotStoredError
        try:
            file.seek(self.offsets[index])
            pixels = self.decode(file.read(self.sizes[index]), tile_px, by)
        except Exception:  # Decoders raise errors of every kind.
            raise DamagedRegionError from None
        if pixels.shape != (*tile_px[::-1], 3) or pixels.dtype != np.uint8:
            raise _NotStoredError
        return pixels


def stored_in(path: Path, page: TiffPage) -> Stored | None:
    """None where the page's tiles are of another kind."""
    if not page.is_tiled or (page.shaped[0], page.shaped[-1], page.bitspersample) != (1, 3, 8):
        return None
    decode: _Decode
    if page.compression == COMPRESSION.JPEG:
        colours = _NO_COLOUR_TRANSFORM if page.photometric == PHOTOMETRIC.RGB else b""
        decode = partial(_jpeg, b"\xff\xd8" + colours + (page.jpegtables or b"")[2:-2])
    elif page.compression in _JPEG_2000:
        decode = _jpeg_2000
    else:
        return None
    offsets, sizes = np.array(page.dataoffsets, np.int64), np.array(page.databytecounts, np.int64)
    return Stored(path, (page.imagewidth, page.imagelength), offsets, sizes, decode)


class StoredPages:
    """A file's pages by their size. All are looked up at once, since tifffile reads the largest index each time."""

    def __init__(self, path: Path) -> None:
        self._by_size = cached({}, condition=threading.Condition())(partial(_stored_by_size, path))

    def of_size(self, size_px: tuple[int, int]) -> Stored | None:
        return self._by_size().get(size_px)


def _stored_by_size(path: Path) -> dict[tuple[int, int], Stored | None]:
    found: dict[tuple[int, int], Stored | None] = {}
    with suppress(TiffFileError, ValueError, IndexError), TiffFile(path) as tiff:
        for page in (page.aspage() for page in tiff.pages):
            if page.is_tiled:
                found.setdefault((page.imagewidth, page.imagelength), stored_in(path, page))
    return found


def read_directly(
    level: Level, find: Callable[[], Stored | None], lands: Callable[[float], float] | None = None
) -> Level:
    """The same level, faster. `find` is called at its first read, so that opening a slide costs no more.

    `lands` says where the general reader really reads when asked for a coordinate. Between pixels it blurs in a way
    of its own, which an encoder notices, so those reads are left to it.
    """
    on_its_grid = lands is None or lands(1) == 1
    direct = _Direct(level, find, on_its_grid)

    def read(x: float, y: float, width: int, height: int) -> Pixels:
        if lands and not (on_its_grid and lands(x).is_integer() and lands(y).is_integer()):
            return level.read(x, y, width, height)
        return direct.read(1, lands(x), lands(y), width, height) if lands else direct.read(1, x, y, width, height)

    across, down = level.tile_px
    reduced = [
        Level(level.downsample * by, partial(direct.read, by), (across // by, down // by))
        for by in _REDUCTIONS
        if across % by == down % by == 0
    ]
    return replace(level, read=read, reduced=reduced)


class _Direct:
    def __init__(self, general: Level, find: Callable[[], Stored | None], on_its_grid: bool) -> None:
        self._general, self._find, self._on_its_grid, self._lock = general, find, on_its_grid, threading.RLock()
        self._stored: Stored | None = None
        self._mosaics: dict[int, Mosaic | None] = {}

    def read(self, by: int, x: float, y: float, width: int, height: int) -> Pixels:
        if mosaic := self._mosaic(by):
            with suppress(_NotStoredError):
                return mosaic.read(x, y, width, height)
        return self._otherwise(by, x, y, width, height)

    def _otherwise(self, by: int, x: float, y: float, width: int, height: int) -> Pixels:
        if by == 1:
            return self._general.read(x, y, width, height)
        return resized(self.read(1, x * by, y * by, width * by, height * by), width, height)

    def _mosaic(self, by: int) -> Mosaic | None:
        with self._lock:
            if not self._mosaics:
                self._stored = self._find()
                gc.collect(1)  # tifffile's index, 10 MB of tuples for a large slide, is garbage in a cycle.
                self._mosaics[1] = self._checked(1)
            if by not in self._mosaics:
                self._mosaics[by] = self._mosaics[1] and self._checked(by)
            return self._mosaics[by]

    def _checked(self, by: int) -> Mosaic | None:
        """On the largest tiles, which have the most tissue. A damaged one says nothing either way."""
        if (stored := self._stored) is None:
            return None
        (width, height), (across, down) = stored.size_px, (side // by for side in self._general.tile_px)
        size_px = -(-width // by), -(-height // by)
        mosaic = Mosaic(stored.path, size_px, (across, down), partial(stored.tile, (across, down), by))
        tolerance, alike = _SAME if self._on_its_grid and by == 1 else _ALIKE, 0
        for index in np.argsort(-stored.sizes, kind="stable")[:_TILES_TRIED].tolist():
            x, y = index % mosaic.columns * across, index // mosaic.columns * down
            region = x, y, max(1, min(across, width // by - x)), max(1, min(down, height // by - y))
            with suppress(DamagedRegionError, _NotStoredError):
                by_row = np.abs(mosaic.read(*region).astype(np.int16) - self._otherwise(by, *region)).mean(axis=(1, 2))
                if by_row.mean() > tolerance or by_row.max() > _IN_ONE_ROW * tolerance:
                    return None
                if (alike := alike + 1) == _TILES_COMPARED:
                    break
        return mosaic if alike else None


def _jpeg(head: bytes, stored: bytes, tile_px: tuple[int, int], by: int) -> Pixels:
    """Strictly: left to itself, libjpeg makes up what it cannot decode."""
    # A header that claims more is refused, not allocated. At an even address, libjpeg-turbo would write past the
    # processor's cache, which takes a fifth longer, and the pixels are wanted at once.
    pixels = np.empty(1 + 3 * tile_px[0] * tile_px[1], np.uint8)[1:]
    size = {"min_width": tile_px[0], "min_height": tile_px[1]} if by > 1 else {}
    return np.asarray(simplejpeg.decode_jpeg(head + stored[2:], buffer=pixels, strict=True, **size))


def _jpeg_2000(stored: bytes, tile_px: tuple[int, int], by: int) -> Pixels:
    if (codestream := stored if by == 1 else without_detail(stored, by)) is None:
        return resized(_jpeg_2000(stored, (tile_px[0] * by, tile_px[1] * by), 1), *tile_px)
    return np.asarray(imagecodecs.jpeg2k_decode(codestream, out=np.empty((*tile_px[::-1], 3), np.uint8)))
