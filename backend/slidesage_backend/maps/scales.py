"""The ends of the one colour scale that all of a cohort's slides share. They come from a sample of it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from slidesage.arrays import Floats
from slidesage.features.store import count_patches, read_rows
from slidesage_backend.caching import kept
from slidesage_backend.maps.schemas import CohortScale
from slidesage_backend.results.stored import Stored

_ENDS = (0.01, 0.99)
_PATIENTS, _SLIDES, _ROWS = 40, 12, 64


def between_ends(sample: Floats) -> CohortScale:
    low, high = np.quantile(sample, _ENDS).tolist()
    return CohortScale(low=low, high=high)


def attention_scale(stored: Stored, patient: int) -> CohortScale:
    return CohortScale(low=0, high=_reach(stored, stored.attention), factor=stored.patches_of(patient))


def contribution_scale(stored: Stored, patient: int) -> CohortScale:
    reach = _reach(stored, stored.contributions)
    return CohortScale(low=-reach, high=reach, factor=stored.patches_of(patient))


def dimension_scale(features: Sequence[Path], dimension: int) -> CohortScale:
    return between_ends(_rows(tuple(features[slide] for slide in _spread(len(features), _SLIDES)))[:, dimension])


def _spread(among: int, count: int) -> list[int]:
    return np.linspace(0, among - 1, min(among, count)).astype(int).tolist()  # type: ignore[no-any-return]


@kept
def _reach(stored: Stored, shares: Callable[[int, int], Floats]) -> float:
    """In even shares. Each patient's strongest patches count alike, however large their slides."""

    def of(patient: int) -> float:
        own = np.concatenate([shares(patient, slide) for slide in range(len(stored.slide_ids[patient]))])
        return float(np.quantile(np.abs(own), _ENDS[1])) * len(own)

    return float(np.quantile([of(patient) for patient in _spread(len(stored.slide_ids), _PATIENTS)], 0.75))


@kept
def _rows(features: tuple[Path, ...]) -> Floats:
    return np.concatenate([read_rows(path, np.array(_spread(count_patches(path), _ROWS))) for path in features])
