"""One vector for each patient from the features of their tiles, and where each dimension is highest and lowest."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.features.store import feature_blocks
from slidesage.progress import Progress, tracked, unwatched


@dataclass(frozen=True)
class Pooled:
    vectors: Floats
    """[patients, dimensions]: the mean of all tiles of a patient's slides."""
    extremes: Floats
    """[slides, 2, dimensions]: each slide's highest value, and its lowest."""
    rows: Integers
    """Of the same shape: the tiles that have them."""


def pool(bags: Sequence[Sequence[Path]], progress: Progress = unwatched) -> Pooled:
    """From the feature file of each slide of each patient, each read once and in pieces."""
    vectors, slides = [], list[tuple[Floats, Integers]]()
    for bag in tracked(bags, progress):
        sums, counts, extremes, rows = zip(*map(_one_slide, bag), strict=True)
        vectors.append(np.sum(sums, axis=0) / sum(counts))
        slides += zip(extremes, rows, strict=True)
    return Pooled(np.stack(vectors), np.stack([values for values, _ in slides]), np.stack([rows for _, rows in slides]))


def write_for_same_tiles(source: Path, values: Floats, out: Path) -> None:
    """A feature file with other values for the tiles of `source`."""
    with h5py.File(source, "r", locking=False) as given, h5py.File(out, "w") as file:
        file["features"] = values
        given.copy("coords", file)


def _one_slide(path: Path) -> tuple[Floats, int, Floats, Integers]:
    tiles, sums, values, rows = 0, [], [], []
    for block in feature_blocks(path):
        found = np.stack([block.argmax(axis=0), block.argmin(axis=0)])
        sums.append(block.sum(axis=0, dtype=np.float64))
        values.append(np.take_along_axis(block, found, axis=0))
        rows.append(tiles + found)
        tiles += len(block)
    best = (np.stack(values) * [[1], [-1]]).argmax(axis=0)[None]
    extremes, where = (np.take_along_axis(np.stack(part), best, axis=0)[0] for part in (values, rows))
    return np.sum(sums, axis=0), tiles, extremes, where
