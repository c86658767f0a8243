"""Resampling and ranking within folds. Each fold's model has its own scale, so nothing is compared across them."""

import numpy as np

from slidesage.arrays import Floats, Integers

RESAMPLES = 5000
FEWEST_PATIENTS = 10
"""Below this, no statistic across patients is given."""


def members_by_fold(fold: Integers) -> list[Integers]:
    return [np.flatnonzero(fold == number) for number in np.unique(fold)]


def bootstrap_counts(patients: int, random: np.random.Generator) -> Floats:
    """[resamples, patients]: how often each patient is drawn. Statistics of counts are matrix products."""
    draws = random.integers(patients, size=(RESAMPLES, patients)) + patients * np.arange(RESAMPLES)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.float32)


def percentiles(values: Floats, among: Floats | None = None) -> Floats:
    """The share of `among` (by default the values themselves) below each value, with ties counting half."""
    ordered = np.sort(values if among is None else among)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / 2 / len(ordered)


def percentiles_within(fold: Integers, values: Floats) -> Floats:
    result = np.empty(len(values))
    for members in members_by_fold(fold):
        result[members] = percentiles(values[members])
    return result


def mean_where_defined(by_fold: Floats) -> Floats:
    """Over the first axis, passing over NaN."""
    with np.errstate(invalid="ignore"):
        mean: Floats = np.nansum(by_fold, axis=0) / (~np.isnan(by_fold)).sum(axis=0)
    return mean
