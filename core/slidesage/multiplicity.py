"""Correcting a family of p-values for its size. None is a test that could not be made, and stays None."""

from collections.abc import Sequence

import numpy as np

from slidesage.arrays import Floats

SIGNIFICANT = 0.05

PValues = Sequence[float | None]


def benjamini_hochberg(p: PValues) -> list[float | None]:
    ascending = _ascending(p)
    scaled = ascending * len(ascending) / np.arange(1, len(ascending) + 1)
    return _in_order_of(p, ascending, np.minimum.accumulate(scaled[::-1])[::-1])


def holm(p: PValues, discarded: int = 0) -> list[float | None]:
    """`discarded` tests were made too, and count as if they had found nothing."""
    ascending = _ascending(p)
    scaled = ascending * (len(ascending) + discarded - np.arange(len(ascending)))
    return _in_order_of(p, ascending, np.minimum(1, np.maximum.accumulate(scaled)))


def is_significant(p: float | None) -> bool:
    return p is not None and p < SIGNIFICANT


def _ascending(p: PValues) -> Floats:
    return np.sort(np.array([one for one in p if one is not None], float))


def _in_order_of(p: PValues, ascending: Floats, corrected: Floats) -> list[float | None]:
    return [None if one is None else float(corrected[np.searchsorted(ascending, one)]) for one in p]
