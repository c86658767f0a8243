"""A slide's patches through an encoder, streamed to disk and resumable after any interruption."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Protocol

import numpy as np

from slidesage.arrays import Floats, Integers, Pixels
from slidesage.errors import SlideError
from slidesage.features.store import ROWS_AT_ONCE, FeatureSpace, Origin, read_grid, read_rows, write_features
from slidesage.progress import Progress, unwatched
from slidesage.slides.patches import PatchGrid, read_patches, reading_order
from slidesage.slides.reader import Slide
from slidesage.slides.sources.source import COPY_AGAIN

VERSION = 2
MOST_DAMAGED = 0.02


class PatchEncoder(Protocol):
    @property
    def dimensions(self) -> int: ...

    @property
    def batch_size(self) -> int: ...

    def stream(self, batches: Iterable[Sequence[Pixels]], /) -> Generator[Floats]:
        """Each batch of patches [side, side, 3] to vectors [patches, dimensions]."""


@dataclass(frozen=True)
class Embedded:
    patches: int
    damaged: int
    newly_embedded: int
    """Fewer than all where the work was resumed."""


def embed_slide(
    slide: Slide,
    grid: PatchGrid,
    embed: PatchEncoder,
    space: FeatureSpace,
    origin: Origin,
    *,
    out: Path,
    journal: Path,
    earlier: Path | None = None,
    progress: Progress = unwatched,
) -> Embedded:
    """Write the feature file `out`. Patches that the file `earlier` holds, of this slide and space, are not redone.

    Rows go first to `journal`, as bare float32 in reading order, because an HDF5 file does not survive a kill. A call
    with the same journal and the same earlier file goes on from its last whole batch. The caller deletes the journal.
    """
    earlier_row = _rows_in(read_grid(earlier), grid) if earlier else np.full(len(grid), -1)
    order = reading_order(grid, space.patch_px)
    order = order[earlier_row[order] < 0]
    newly_embedded = _fill_journal(slide, grid[order], embed, space.patch_px, journal, progress)
    journal_row = np.full(len(grid), -1)
    journal_row[order] = np.arange(len(order))

    def blocks() -> Iterator[Floats]:
        for start in range(0, len(grid), ROWS_AT_ONCE):
            ours, theirs = journal_row[start : start + ROWS_AT_ONCE], earlier_row[start : start + ROWS_AT_ONCE]
            block, new = np.empty((len(ours), embed.dimensions), np.float32), ours >= 0
            if new.any():  # Mapped anew for each block, so that what has been read does not stay in memory.
                block[new] = np.memmap(journal, np.float32, "r", shape=(len(order), embed.dimensions))[ours[new]]
            if earlier and not new.all():
                block[~new] = read_rows(earlier, theirs[~new])
            yield block

    intact = np.concatenate([np.isfinite(block).all(axis=1) for block in blocks()])
    damaged = len(grid) - int(intact.sum())
    if damaged > MOST_DAMAGED * len(grid):
        journal.unlink()  # The fault may pass, as when a network disk comes back.
        raise SlideError(f"{damaged:,} of the slide's {len(grid):,} patches are damaged. {COPY_AGAIN}")
    kept = (block[np.isfinite(block).all(axis=1)] for block in blocks())
    write_features(out, kept, embed.dimensions, grid[intact], space, origin)
    return Embedded(len(grid) - damaged, damaged, newly_embedded)


def _rows_in(earlier: PatchGrid, grid: PatchGrid) -> Integers:
    """For each patch of the grid, its row among the earlier ones, or -1."""
    row_of = {(x, y): row for row, (x, y) in enumerate(earlier.corners_px.tolist())}
    return np.array([row_of.get((x, y), -1) for x, y in grid.corners_px.tolist()])


def _fill_journal(
    slide: Slide, grid: PatchGrid, embed: PatchEncoder, side_px: int, journal: Path, progress: Progress
) -> int:
    """Returns how many rows it added. A damaged patch becomes a row of NaN."""
    dimensions, batch_size = embed.dimensions, embed.batch_size
    journal.parent.mkdir(parents=True, exist_ok=True)
    journal.touch()
    row_bytes = 4 * dimensions
    # Whole batches only: the same batches give the same bits, interrupted or not.
    start = done = journal.stat().st_size // row_bytes // batch_size * batch_size
    progress(done / max(1, len(grid)))
    patches = read_patches(slide, grid, side_px, start=done, ahead=4 * batch_size)
    blank, damaged = np.zeros((side_px, side_px, 3), np.uint8), deque[list[bool]]()

    def batches() -> Iterator[list[Pixels]]:
        while batch := list(islice(patches, batch_size)):
            damaged.append([patch is None for patch in batch])
            yield [blank if patch is None else patch for patch in batch]

    with journal.open("rb+", buffering=0) as file, closing(patches), closing(embed.stream(batches())) as embedded:
        file.seek(done * row_bytes)
        for rows in embedded:
            rows[damaged.popleft()] = np.nan
            rows.tofile(file)
            os.fsync(file.fileno())
            done += len(rows)
            progress(done / len(grid))
    return done - start
