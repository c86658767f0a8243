"""Every patch of a cohort in at most 256 bytes, to find those that lie furthest in a direction.

A patch is its unit vector along the cohort's main axes, a byte for each. A search streams all of them, and then
scores the best candidates exactly, from their feature files. Neither takes memory that grows with the cohort.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import numpy as np

from slidesage.arrays import Flags, Floats, Integers, lengths, unit
from slidesage.concepts.attended import Found, best_of
from slidesage.concepts.directions import projected
from slidesage.features.store import count_patches, feature_blocks, read_rows
from slidesage.progress import Progress, tracked, unwatched

Files = Sequence[Sequence[Path]]
"""The features of each slide of each patient."""

_CODES, _TABLES = "codes.bin", "tables.npz"
_MOST_AXES = 256
_SAMPLED_SLIDES, _SAMPLED_OF_A_SLIDE = 256, 64
_CANDIDATES, _CANDIDATES_OF_A_PATIENT = 800, 32
_ROWS_IN_CACHE = 512


def build_index(files: Files, projection: Floats | None, folder: Path, progress: Progress = unwatched) -> None:
    """Each block of patches spreads its own range on each axis over the 256 values, so nothing is ever clipped."""
    axes, blocks, ranges = _main_axes([path for own in files for path in own], projection), [], []
    with (folder / _CODES).open("wb") as codes:
        for patient, own in enumerate(tracked(files, progress)):
            for block in (projected(block, projection) for path in own for block in feature_blocks(path)):
                along = block @ axes
                along /= lengths(block)[:, None]
                low = along.min(axis=0)
                step = np.maximum(along.max(axis=0) - low, 1e-9) / 255
                along -= low - step / 2
                along /= step
                codes.write(along.clip(0, 255, out=along).astype(np.uint8).data)
                blocks.append((patient, len(block)))
                ranges.append((low, step))
    np.savez(folder / _TABLES, axes=axes, blocks=blocks, ranges=ranges)


def search_index(
    folder: Path,
    files: Files,
    projection: Floats | None,
    direction: Floats,
    among: Flags,
    count: int,
    of_a_patient: int,
) -> list[Found]:
    """The patches that score highest, with their exact scores. `among` has a flag for each patient."""
    patients, rows, roughly = [np.empty(0, int)], [np.empty(0, int)], [np.empty(0, np.float32)]
    for patient, scores in rough_scores(folder, direction, among):
        most = min(_CANDIDATES_OF_A_PATIENT, len(scores))
        rows.append(np.argpartition(scores, -most)[-most:].copy())
        patients.append(np.full(len(rows[-1]), patient))
        roughly.append(scores[rows[-1]])
    patient_of, row, rough = map(np.concatenate, (patients, rows, roughly))
    # A few patients could fill the list with patches that would never be shown, so the best of others go first.
    leading = best_of(rough, patient_of, 4 * count, of_a_patient)
    candidates = np.union1d(leading, np.argsort(-rough)[:_CANDIDATES])
    candidates = candidates[np.lexsort([row[candidates], patient_of[candidates]])]
    patient_of, row, exact = patient_of[candidates], row[candidates], np.empty(len(candidates))
    for patient in np.unique(patient_of):
        own = patient_of == patient
        exact[own] = unit(projected(_rows_of_bag(files[patient], row[own]), projection)) @ direction
    best = best_of(exact, patient_of, count, of_a_patient)
    return [Found(int(patient_of[one]), int(row[one]), float(exact[one])) for one in best]


def rough_scores(folder: Path, direction: Floats, among: Flags) -> Iterator[tuple[int, Floats]]:
    """Each of these patients, with a score for each patch of their bag."""
    with np.load(folder / _TABLES) as tables:
        along, blocks, ranges = direction.astype(np.float32) @ tables["axes"], tables["blocks"], tables["ranges"]
    starts = (np.cumsum(blocks[:, 1]) - blocks[:, 1]) * len(along)
    with (folder / _CODES).open("rb") as codes:
        for patient, own in groupby(np.flatnonzero(among[blocks[:, 0]]), lambda block: int(blocks[block, 0])):
            scores = []
            for block in own:
                low, step = ranges[block]
                codes.seek(starts[block])
                scores.append(_products(codes, blocks[block, 1], step * along) + low @ along)
            yield patient, np.concatenate(scores)


def _products(codes: BinaryIO, rows: int, weights: Floats) -> Floats:
    """Read, not mapped: mapped pages would count as the server's own memory."""
    runs = (codes.read(min(_ROWS_IN_CACHE, rows - start) * len(weights)) for start in range(0, rows, _ROWS_IN_CACHE))
    widened = (np.frombuffer(run, np.uint8).reshape(-1, len(weights)).astype(np.float32) for run in runs)
    return np.concatenate([run @ weights for run in widened])


def _main_axes(slides: Sequence[Path], projection: Floats | None) -> Floats:
    """[dimensions, axes], from an even sample. They are not centred, so that dot products along them add up."""

    def sample_of(path: Path) -> Floats:
        patches = count_patches(path)
        return read_rows(path, np.arange(0, patches, math.ceil(patches / of_a_slide)))

    slides = slides[:: math.ceil(len(slides) / _SAMPLED_SLIDES)]
    of_a_slide = _SAMPLED_OF_A_SLIDE * _SAMPLED_SLIDES // len(slides)
    sample = unit(projected(np.concatenate([sample_of(path) for path in slides]), projection))
    axes = np.linalg.eigh((sample.T @ sample).astype(float))[1]
    return np.ascontiguousarray(axes[:, -_MOST_AXES:], np.float32)


def _rows_of_bag(slides: Iterable[Path], rows: Integers) -> Floats:
    found = []
    for path in slides:
        patches = count_patches(path)
        if len(own := rows[(rows >= 0) & (rows < patches)]):
            found.append(read_rows(path, own))
        rows = rows - patches
    return np.concatenate(found)
