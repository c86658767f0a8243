"""A slide's patches through an encoder, streamed to disk and resumable after any interruption."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Protocol

import numpy as np

from slidesage.arrays import Floats, Pixels
from slidesage.errors import SlideError
from slidesage.features.store import ROWS_AT_ONCE, FeatureSpace, Origin, read_grid, read_rows, write_features
from slidesage.progress import Progress, unwatched
from slidesage.slides.patches import PatchGrid, read_patches
from slidesage.slides.reader import Slide
from slidesage.slides.sources.source import COPY_AGAIN

VERSION = 2
MOST_DAMAGED = 0.02


class PatchEncoder(Protocol):
    @property
    def dimensions(self) -> int: ...

    @property
    def batch_size(self) -> int: ...

    def __call__(self, patches: Pixels, /) -> Floats:
        """Patches [patches, side, side, 3] to vectors [patches, dimensions]."""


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

    Rows go first to `journal`, as bare float32, because an HDF5 file does not survive a kill. A call with the same
    journal and the same earlier file goes on from its last whole batch. The caller deletes the journal afterwards.
    """
    row_of = (
        {tuple(corner): row for row, corner in enumerate(read_grid(earlier).corners_px.tolist())} if earlier else {}
    )
    earlier_row = np.array([row_of.get(tuple(corner), -1) for corner in grid.corners_px.tolist()])
    is_new = earlier_row < 0
    newly_embedded = _fill_journal(slide, grid[is_new], embed, space.patch_px, journal, progress)

    def blocks() -> Iterator[Floats]:
        with journal.open("rb") as file:
            for start in range(0, len(grid), ROWS_AT_ONCE):
                new, rows = is_new[start : start + ROWS_AT_ONCE], earlier_row[start : start + ROWS_AT_ONCE]
                block = np.empty((len(new), embed.dimensions), np.float32)
                block[new] = np.fromfile(file, np.float32, new.sum() * embed.dimensions).reshape(-1, embed.dimensions)
                if earlier and not new.all():
                    block[~new] = read_rows(earlier, rows[~new])
                yield block

    intact = np.concatenate([np.isfinite(block).all(axis=1) for block in blocks()])
    damaged = len(grid) - int(intact.sum())
    if damaged > MOST_DAMAGED * len(grid):
        journal.unlink()  # The fault may pass, as when a network disk comes back.
        raise SlideError(f"{damaged:,} of the slide's {len(grid):,} patches are damaged. {COPY_AGAIN}")
    kept = (block[np.isfinite(block).all(axis=1)] for block in blocks())
    write_features(out, kept, embed.dimensions, grid[intact], space, origin)
    return Embedded(len(grid) - damaged, damaged, newly_embedded)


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
    patches = read_patches(slide, grid, side_px, start=done, ahead=2 * batch_size)
    with journal.open("rb+", buffering=0) as file:
        file.seek(done * row_bytes)
        while batch := list(islice(patches, batch_size)):
            rows = np.full((len(batch), dimensions), np.nan, np.float32)
            if readable := {index: patch for index, patch in enumerate(batch) if patch is not None}:
                rows[list(readable)] = embed(np.stack(list(readable.values())))
            rows.tofile(file)
            os.fsync(file.fileno())
            done += len(batch)
            progress(done / len(grid))
    return done - start
