"""Choosing a cohort's precision, by trying the fast ones on a sample of its own patches."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from typing import TypeVar

import numpy as np

from slidesage.arrays import Floats, Pixels
from slidesage.encoders.image_tower import ImageTower
from slidesage.encoders.precision import EXACT, LEAST_COSINE, Choice, Precision, centred_cosines
from slidesage.errors import SlideError
from slidesage.progress import Progress, part_of, unwatched
from slidesage.slides.patches import PatchGrid, read_patches
from slidesage.slides.reader import Slide

Item = TypeVar("Item")

_PATCHES, _FEWEST_PATCHES = 64, 8
_SLIDES = 8


def sample_patches(
    slides: Sequence[Item], tiled: Callable[[Item], tuple[Slide, PatchGrid]], side_px: int
) -> list[Pixels]:
    """Spread over the slides, and over each. A slide that cannot be used is passed over: its own job will say why."""
    chosen = [slides[index] for index in np.unique(np.linspace(0, len(slides), _SLIDES, False, dtype=int)) if slides]
    patches: list[Pixels] = []
    for one in chosen:
        with suppress(SlideError):
            slide, grid = tiled(one)
            read = read_patches(slide, grid.sample(_PATCHES // len(chosen)), side_px)
            patches += [patch for patch in read if patch is not None]
    return patches


def choose_precision(
    tower: ImageTower, candidates: Iterable[Precision], patches: Sequence[Pixels], progress: Progress = unwatched
) -> Choice:
    """The first candidate that is faithful on these patches, or else the exact one."""
    if len(patches) < _FEWEST_PATCHES:
        return Choice()
    exact = _embedded(tower.at(EXACT), patches, part_of(progress, 0, 0.7))
    for precision in candidates:
        fast = _embedded(tower.at(precision), patches, part_of(progress, 0.7, 1))
        lowest = float(centred_cosines(fast, exact).min())
        # The very same numbers mean that it found nothing to speed up, as int8 does in a convolutional network.
        if lowest >= LEAST_COSINE and not np.array_equal(fast, exact):
            return Choice(precision, lowest)
    return Choice()


def _embedded(tower: ImageTower, patches: Sequence[Pixels], progress: Progress) -> Floats:
    starts, vectors = range(0, len(patches), tower.batch_size), []
    with closing(tower.stream(patches[start : start + tower.batch_size] for start in starts)) as embedded:
        for batch in embedded:
            vectors.append(batch)
            progress(len(vectors) / len(starts))
    return np.concatenate(vectors)
