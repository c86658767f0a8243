"""The paper's two classifiers. Each learns all that it needs, scaling and k too, from its training patients alone."""

from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LogisticRegression

from slidesage.arrays import Flags, Floats
from slidesage.morphometry.metrics import Classifier

NEIGHBOURS = (1, 3, 5, 7, 9, 11, 13, 15)
"""Odd, so that no vote is tied."""


def standardised(values: Floats, training: Flags) -> Floats:
    """[patients, columns] as z-scores among the training patients. What is missing takes their mean.

    Columns that do not vary among those patients are dropped.
    """
    seen = values[training]
    varies = np.fmax.reduce(seen, axis=0) > np.fmin.reduce(seen, axis=0)
    seen = seen[:, varies]
    z: Floats = (values[:, varies] - np.nanmean(seen, axis=0)) / np.nanstd(seen, axis=0)
    return np.nan_to_num(z)


def logistic_regression(training: Floats, positive: Flags, held_out: Floats) -> Floats:
    """With scikit-learn's default penalty, since the paper names none."""
    if not training.size:
        return np.full(len(held_out), positive.mean())
    return np.asarray(LogisticRegression(max_iter=1000).fit(training, positive).predict_proba(held_out)[:, 1])


def nearest_neighbours(training: Floats, positive: Flags, held_out: Floats) -> Floats:
    """The share of positive neighbours. k has the best balanced accuracy with each training patient left out."""
    among_themselves = _squared_distances(training, training)
    np.fill_diagonal(among_themselves, np.inf)
    grid = np.array([k for k in NEIGHBOURS if k < len(training)])
    says_yes = _votes(among_themselves, positive)[:, grid - 1] > 0.5
    merit = says_yes[positive].mean(axis=0) - says_yes[~positive].mean(axis=0)
    k = grid[merit == merit.max()].max()
    return _votes(_squared_distances(held_out, training), positive)[:, k - 1]


CLASSIFIERS: dict[Classifier, Callable[[Floats, Flags, Floats], Floats]] = {
    "Logistic regression": logistic_regression,
    "kNN": nearest_neighbours,
}


def _squared_distances(these: Floats, those: Floats) -> Floats:
    return np.asarray((these**2).sum(axis=1)[:, None] + (those**2).sum(axis=1) - 2 * (these @ those.T))


def _votes(distances: Floats, positive: Flags) -> Floats:
    """[patients, k − 1]: the share of positives among the k nearest."""
    most = min(max(NEIGHBOURS), distances.shape[1])
    is_near = distances <= np.partition(distances, most - 1, axis=1)[:, [most - 1]]  # The rest need no sorting.
    nearest = np.argsort(np.where(is_near, distances, np.inf), axis=1, kind="stable")[:, :most]
    return np.asarray(positive[nearest].cumsum(axis=1) / np.arange(1, nearest.shape[1] + 1))
