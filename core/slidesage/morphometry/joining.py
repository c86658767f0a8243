"""A survival model's prediction and concept scores, set against what was measured on the same patients."""

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.morphometry.correlation import Correlations, correlate
from slidesage.resampling import percentiles, percentiles_within


def within_folds(scores: Floats, fold: Integers) -> Floats:
    """[patients, scores] as percentiles. Each fold's model has its own scale, and attends in its own way."""
    return 100 * np.column_stack([percentiles_within(fold, column) for column in scores.T])


def spearman(percentile: Floats, handcrafted: Floats) -> Correlations:
    """[scores, features]. Both have a row for each patient. Ranks are taken among those who have a feature."""
    present = ~np.isnan(handcrafted)
    r = np.full((percentile.shape[1], handcrafted.shape[1]), np.nan)
    patterns, pattern_of = np.unique(present, axis=1, return_inverse=True)
    for number, patients in enumerate(patterns.T):
        if patients.any():
            features = pattern_of.ravel() == number
            r[:, features] = correlate(_ranks(percentile[patients]), _ranks(handcrafted[patients][:, features])).r
    return Correlations(r, present.sum(axis=0))


def _ranks(values: Floats) -> Floats:
    return np.column_stack([percentiles(column) for column in values.T])
