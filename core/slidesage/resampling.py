"""Resampling and ranking within folds. Each fold's model has its own scale, so nothing is compared across them."""

from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Flags, Floats, Integers

RESAMPLES = 5000
FEWEST_PATIENTS = 10
"""Below this, no statistic across patients is given."""
Z_95 = 1.959964
_PARTS = 5


@dataclass(frozen=True)
class Estimate:
    """With its 95% interval."""

    value: float
    ci_low: float
    ci_high: float

    @classmethod
    def of(cls, value: float, resampled: Floats) -> "Estimate | None":
        """None where the value is NaN."""
        return None if np.isnan(value) else cls(float(value), *np.nanquantile(resampled, [0.025, 0.975]).tolist())


def members_by_fold(fold: Integers) -> list[Integers]:
    return [np.flatnonzero(fold == number) for number in np.unique(fold)]


def held_out_parts(fold: Integers) -> list[Flags]:
    """For cross-validating something small: the folds or, where there is only one, five random parts."""
    part = fold if len(np.unique(fold)) > 1 else np.random.default_rng(0).permutation(len(fold)) % _PARTS
    return [part == number for number in np.unique(part)]


def bootstrap_counts(patients: int, random: np.random.Generator) -> Floats:
    """[resamples, patients]: how often each patient is drawn. Statistics of counts are matrix products."""
    draws = random.integers(patients, size=(RESAMPLES, patients)) + patients * np.arange(RESAMPLES)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.float32)


def percentiles(values: Floats, among: Floats | None = None) -> Floats:
    """The share of `among` (by default the values themselves) below each value, with ties counting half."""
    ordered = np.sort(values if among is None else among)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / 2 / len(ordered)


def percentiles_within(fold: Integers, values: Floats) -> Floats:
    """Of [patients], or of each column of [patients, columns]."""
    result = np.empty(values.shape)
    for members in members_by_fold(fold):
        result[members] = np.apply_along_axis(percentiles, 0, values[members])
    return result


def standardised_within(fold: Integers, values: Floats) -> Floats:
    """In standard deviations from the fold's mean. Zero where all of a fold's values are equal."""
    result = np.zeros(values.shape)
    for members in members_by_fold(fold):
        own = values[members].astype(float)
        result[members] = (own - own.mean(axis=0)) / np.where(np.ptp(own, axis=0) > 0, own.std(axis=0), np.inf)
    return result


def mean_where_defined(by_fold: Floats) -> Floats:
    """Over the first axis, passing over NaN."""
    with np.errstate(invalid="ignore"):
        mean: Floats = np.nansum(by_fold, axis=0) / (~np.isnan(by_fold)).sum(axis=0)
    return mean
