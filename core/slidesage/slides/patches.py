"""Patches are squares of a fixed size in microns, so scans at 20× and at 40× give the same ones."""

import math
import os
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

import cv2
import numpy as np

from slidesage.arrays import Flags, Integers, Pixels
from slidesage.errors import SlideError
from slidesage.parallel import in_order
from slidesage.slides.reader import Box, DamagedRegionError, Slide
from slidesage.slides.scale import magnification_at
from slidesage.slides.sources.mosaic import room_for_tiles

_LEAST_TISSUE = 0.25
_MOST_ENLARGEMENT = 1.5
_MOST_READERS = 16
_RUN = 8
"""Neighbours in a row go to one thread, so that two threads seldom decode the same tile."""
_TILE_BYTES = 128 << 20
_STRIP_PX = 6144

R2_STEPS = 1 / 1.324717957244746 ** np.array([1, 2])
"""Of Roberts's R2 sequence, which leaves even gaps in both directions."""


@dataclass(frozen=True)
class PatchSize:
    """`side_px` pixels at `mpp` microns each."""

    side_px: int
    mpp: float

    @property
    def side_um(self) -> float:
        return self.side_px * self.mpp

    def count_in(self, tissue_mm2: float) -> int:
        """About how many patches cover this much tissue."""
        return math.ceil(tissue_mm2 * 1e6 / self.side_um**2)


@dataclass(frozen=True)
class PatchGrid:
    corners_px: Integers
    """[patches, 2]: x and y of each top left corner, in level-0 pixels."""
    side_px: int
    """In level-0 pixels."""

    def __len__(self) -> int:
        return len(self.corners_px)

    def box(self, index: int) -> Box:
        x, y = self.corners_px[index].tolist()
        return Box(x, y, self.side_px, self.side_px)

    def __getitem__(self, patches: Integers | Flags) -> "PatchGrid":
        return PatchGrid(self.corners_px[patches], self.side_px)

    def sample(self, count: int) -> "PatchGrid":
        """Patches spread evenly over the slide. A larger sample holds every smaller one.

        They are those that come first in the R2 dither.
        """
        turn = np.rint(self.corners_px / self.side_px) @ R2_STEPS % 1
        return self[np.sort(np.argsort(turn, kind="stable")[:count])]


def check_resolution(slide_mpp: float, size: PatchSize) -> None:
    """Enlarged patches are blurred, and a model would learn the blur as if it were tissue."""
    if slide_mpp > size.mpp * _MOST_ENLARGEMENT:
        raise SlideError(
            f"The slide was scanned at {magnification_at(slide_mpp):.2g}×, too coarse for patches at "
            f"{magnification_at(size.mpp):.2g}×. Choose a lower magnification to include it."
        )


def patch_grid(
    mask: Flags, width_px: int, height_px: int, slide_mpp: float, size: PatchSize, least_tissue: float = _LEAST_TISSUE
) -> PatchGrid:
    """The cells of a grid from the slide's corner that have this share of tissue, row by row."""
    check_resolution(slide_mpp, size)
    # Each corner is rounded by itself. Steps of a rounded side would drift, and by another amount on each scanner.
    pitch = size.side_um / slide_mpp
    xs, ys = (np.rint(np.arange(math.ceil(extent / pitch) + 1) * pitch).astype(int) for extent in (width_px, height_px))
    rows, columns = mask.shape
    mask_xs, mask_ys = np.rint(xs * columns / width_px).astype(int), np.rint(ys * rows / height_px).astype(int)
    summed = cv2.integral(mask.astype(np.uint8))[np.ix_(np.minimum(mask_ys, rows), np.minimum(mask_xs, columns))]
    tissue = np.diff(np.diff(summed, axis=0), axis=1)
    row, column = np.nonzero(tissue >= least_tissue * np.maximum(1, np.outer(np.diff(mask_ys), np.diff(mask_xs))))
    if not len(row):
        raise SlideError(f"The slide has too little tissue for one patch of {size.side_um:g} µm.")
    return PatchGrid(np.stack([xs[column], ys[row]], axis=1), round(pitch))


def reading_order(grid: PatchGrid, side_px: int) -> Integers:
    """Down one strip after another, so that the tiles which two rows of patches share are still at hand."""
    x, y = grid.corners_px.T
    return np.lexsort((x, y, x // (grid.side_px * math.ceil(_STRIP_PX / side_px))))


def read_patches(
    slide: Slide, grid: PatchGrid, side_px: int, start: int = 0, ahead: int = 64
) -> Generator[Pixels | None]:
    """The grid's patches in order, read by threads ahead of the consumer. A damaged one is None."""

    def read(index: int) -> Pixels | None:
        try:
            return slide.read(grid.box(index), side_px, side_px)
        except DamagedRegionError:
            return None

    def read_run(first: int) -> list[Pixels | None]:
        return [read(index) for index in range(first, min(first + _RUN, len(grid)))]

    threads = min(_MOST_READERS, os.cpu_count() or 1)
    runs = in_order(read_run, range(start, len(grid), _RUN), threads, max(threads, ahead // _RUN))
    with room_for_tiles(_TILE_BYTES), closing(runs):
        for run in runs:
            yield from run
