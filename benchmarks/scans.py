"""Scans of a usual size in a moment, and the way of someone who looks at one."""

import math
import os
from collections.abc import Iterator
from itertools import chain, count, product, repeat
from pathlib import Path
from typing import Literal

import imagecodecs
import numpy as np
import tifffile

from slidesage.arrays import Pixels
from slidesage.simulation.cohort import drawn_tiles, real_tiles
from slidesage.slides.deep_zoom import TILE_PX
from slidesage.slides.reader import resized

Codec = Literal["JPEG", "JPEG 2000"]
Tile = tuple[int, int, int]
"""Deep Zoom's level, column and row."""

WIDTH_PX, HEIGHT_PX = 81_920, 61_440
DOWNSAMPLES = 1, 4, 16, 32
TOP_LEVEL = math.ceil(math.log2(WIDTH_PX))
DATA = os.environ.get("SLIDESAGE_TEST_DATA")
_DISTINCT = 61
_APERIO_JPEG_2000 = 33005
_APERIO_40X = "Aperio Image Library v12\n|AppMag = 40|MPP = 0.25"


def write_scan(path: Path, codec: Codec = "JPEG", stored_px: int = 256) -> Path:
    """As Aperio writes one at 40×, of real tissue where there is test data. The file's index repeats a few tiles."""
    stored, profile = _scanned() if DATA and codec == "JPEG 2000" else (_made(codec, stored_px), None)
    with tifffile.TiffWriter(path, bigtiff=True) as tiff:
        for by in DOWNSAMPLES:
            tiff.write(
                chain(stored, repeat(b"")),
                shape=(HEIGHT_PX // by, WIDTH_PX // by, 3),
                dtype=np.uint8,
                tile=(stored_px, stored_px),
                compression="jpeg" if codec == "JPEG" else _APERIO_JPEG_2000,
                description=_APERIO_40X,
                iccprofile=profile if by == 1 else None,
                metadata=None,
            )
    with tifffile.TiffFile(path, mode="r+") as written:
        for page, name in product(list(written.pages), ("TileOffsets", "TileByteCounts")):
            tag = page.aspage().tags[name]
            tag.overwrite(np.resize(tag.value[:_DISTINCT], tag.count).tolist())
    return path


def write_patchwork(path: Path, rows: int, columns: int, side_px: int, stored_px: int) -> Path:
    """A small scan with another tile of tissue in each patch. Those of `write_scan` are mixtures, and all alike."""
    pixels = np.vstack([np.hstack(list(row)) for row in np.split(np.array(_tissue(rows * columns, side_px)), rows)])
    tifffile.imwrite(path, pixels, tile=(stored_px,) * 2, compression="jpeg", description=_APERIO_40X, metadata=None)
    return path


def _scanned() -> tuple[list[bytes], bytes | None]:
    """The fullest tiles of a scanner's own JPEG 2000, and its colour profile."""
    with tifffile.TiffFile(Path(DATA or "", "slides/tcga-cr-7395-01a-01-ts1.svs")) as tiff:
        page = tiff.pages.first
        fullest = sorted(zip(page.databytecounts, page.dataoffsets, strict=True))[-_DISTINCT:]
        content = Path(tiff.filehandle.path).read_bytes()
        return [content[offset : offset + size] for size, offset in fullest], page.iccprofile


def _made(codec: Codec, stored_px: int) -> list[bytes]:
    return [_encoded(one, codec) for one in _tissue(_DISTINCT, stored_px)]


def _tissue(count: int, side_px: int) -> list[Pixels]:
    tiles, random = real_tiles(Path(DATA, "tiles")) if DATA else drawn_tiles(), np.random.default_rng(0)
    pictures = (tiles.for_slide(tiles.kinds[n % len(tiles.kinds)], random) for n in range(count))
    return [resized(np.ascontiguousarray(one), side_px, side_px) for one in pictures]


def _encoded(pixels: Pixels, codec: Codec) -> bytes:
    if codec == "JPEG":
        return bytes(imagecodecs.jpeg8_encode(pixels, 80))
    return bytes(imagecodecs.jpeg2k_encode(pixels, 38, codecformat="j2k", reversible=False, resolutions=6))


def views(seed: int) -> Iterator[list[Tile]]:
    """Without end: from 2.5× down to 40× at some place, panning once at each step. No tile is asked for twice.

    A view has the new tiles of a screen of 4 × 3.
    """
    random, seen = np.random.default_rng(seed), set[Tile]()
    for _ in count():
        x, y = random.uniform(0.2, 0.7, 2) * (WIDTH_PX, HEIGHT_PX)
        for halvings, panned in product(range(4, -1, -1), (0, 2)):
            column, row = (int(at / 2**halvings / TILE_PX) for at in (x, y))
            columns, rows = range(column - 2 + panned, column + 2 + panned), range(row - 1, row + 2)
            new = [tile for tile in product([TOP_LEVEL - halvings], columns, rows) if tile not in seen]
            seen.update(new)
            yield new
