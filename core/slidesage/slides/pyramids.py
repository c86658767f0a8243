"""The levels that a file lacks, made once and kept in a folder: a tiled TIFF for each, named by its reduction."""

import math
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import tifffile

from slidesage.arrays import Floats, Pixels
from slidesage.errors import SlideError
from slidesage.files import written_whole
from slidesage.progress import Progress, part_of
from slidesage.slides.damage import check_damage, salvaged
from slidesage.slides.limits import MOST_PIXELS_READ_WHOLE, MOST_UNTILED_WIDTH_PX
from slidesage.slides.sources.source import Level, Source
from slidesage.slides.sources.tiff_tiles import tiled_level

_TILE_PX = 256
_STEP = 4
_WIDEST_GAP = 8.2
_SMALL_PIXELS = 9_000_000
"""A level of this size is read whole in a moment."""
_LOSSLESS = {"compression": "zstd", "compressionargs": {"level": 1}, "predictor": True}
_AS_SCANNERS_DO = {"compression": "jpeg", "compressionargs": {"level": 92}, "subsampling": (1, 1)}
_DAMAGE = "damage.npy"
_ABANDONED_S = 600
_TO_TILES = "Convert it to a pyramid, for example with `vips tiffsave IN OUT.tif --tile --pyramid --bigtiff`."


def all_levels(source: Source, folder: Path | None) -> list[Level]:
    """The file's own and those made for it, the finest first."""
    made = [_made_level(path) for path in folder.glob("*.tiff")] if folder else []
    return sorted([*source.levels, *made], key=lambda level: level.downsample)


def known_damage(folder: Path | None) -> Floats:
    """[boxes, 4]: left, top, right and bottom of what could not be read, and so is blank in the levels made."""
    return np.load(folder / _DAMAGE) if folder and (folder / _DAMAGE).exists() else np.empty((0, 4))


def build_pyramid(source: Source, folder: Path, progress: Progress) -> None:
    """A file with a sound pyramid needs nothing, and gets no folder. Memory does not grow with the slide's height."""
    if not all_levels(source, folder):
        _copy(source, folder, part_of(progress, 0, 0.6))
        progress = part_of(progress, 0.6, 1)
    while finer := _before_a_gap(source, all_levels(source, folder)):
        _reduce(source, finer, folder, part_of(progress, 0, 0.9))
        progress = part_of(progress, 0.9, 1)
    for left_by_a_kill in folder.glob(".*.partial"):
        if left_by_a_kill.stat().st_mtime < time.time() - _ABANDONED_S:
            left_by_a_kill.unlink()


def _before_a_gap(source: Source, levels: list[Level]) -> Level | None:
    following = [*(level.downsample for level in levels[1:]), math.inf]
    for level, coarser in zip(levels, following, strict=True):
        if coarser > level.downsample * _WIDEST_GAP and math.prod(_size(source, level.downsample)) > _SMALL_PIXELS:
            return level
    return None


def _copy(source: Source, folder: Path, progress: Progress) -> None:
    width, height = _size(source, 1)
    _check_size(width, height)
    if width > MOST_UNTILED_WIDTH_PX:
        raise SlideError(f"An image without tiles may be at most {MOST_UNTILED_WIDTH_PX:,} pixels wide. {_TO_TILES}")
    folder.mkdir(parents=True, exist_ok=True)
    if 2 * width * height > shutil.disk_usage(folder).free:
        raise SlideError(
            f"The image has no tiles, and there is no room for a tiled copy of {2 * width * height / 1e9:.1f} GB. "
            "Free some space, and check the slide again."
        )

    def tiles() -> Iterator[Pixels]:
        for row, band in enumerate(source.bands(_TILE_PX) if source.bands else ()):
            progress(row * _TILE_PX / height)
            yield from (band[:, left : left + _TILE_PX] for left in range(0, width, _TILE_PX))

    _write(folder / "1.tiff", tiles(), width, height, _LOSSLESS)


def _reduce(source: Source, finer: Level, folder: Path, progress: Progress) -> None:
    full_width, full_height = _size(source, finer.downsample)
    _check_size(full_width, full_height)
    width, height = _size(source, downsample := finer.downsample * _STEP)
    damage, side = list(known_damage(folder)), _TILE_PX * _STEP

    def tile(top: int, left: int) -> tuple[Pixels, list[Floats]]:
        pixels, lost = salvaged(finer, left * _STEP, top * _STEP, side, side, 255)
        return np.asarray(cv2.resize(pixels, (_TILE_PX, _TILE_PX), interpolation=cv2.INTER_AREA), np.uint8), lost

    def tiles() -> Iterator[Pixels]:
        with ThreadPoolExecutor(4) as readers:
            for top in range(0, height, _TILE_PX):
                for pixels, lost in readers.map(partial(tile, top), range(0, width, _TILE_PX)):
                    progress(top / height)
                    if lost:
                        damage.extend(lost)
                        check_damage(np.array(damage), source.width_px, source.height_px)
                        with written_whole(folder / _DAMAGE) as temporary, temporary.open("wb") as file:
                            np.save(file, np.unique(damage, axis=0))
                    yield pixels

    _write(folder / f"{downsample:.10g}.tiff", tiles(), width, height, _AS_SCANNERS_DO)


def _write(path: Path, tiles: Iterator[Pixels], width: int, height: int, how: dict[str, Any]) -> None:
    shape, tile = (height, width, 3), (_TILE_PX, _TILE_PX)
    with written_whole(path) as temporary, tifffile.TiffWriter(temporary, bigtiff=True) as tiff:
        tiff.write(tiles, shape=shape, dtype=np.uint8, tile=tile, photometric="rgb", maxworkers=1, metadata=None, **how)


def _made_level(path: Path) -> Level:
    with tifffile.TiffFile(path) as tiff:
        return tiled_level(path, [tiff.pages.first], float(path.stem))


def _size(source: Source, downsample: float) -> tuple[int, int]:
    return math.ceil(source.width_px / downsample), math.ceil(source.height_px / downsample)


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS_READ_WHOLE:
        raise SlideError(
            f"The slide has no pyramid and {width:,} × {height:,} pixels, and the limit without one is "
            f"{MOST_PIXELS_READ_WHOLE / 1e9:.0f} billion. {_TO_TILES}"
        )
