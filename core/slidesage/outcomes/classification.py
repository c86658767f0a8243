"""How well predicted probabilities agree with labels."""

import math
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.outcomes.concordance import FoldStatistic, Performance, over_folds, share_in_order
from slidesage.outcomes.targets import Labels
from slidesage.resampling import RESAMPLES, bootstrap_counts, members_by_fold, percentiles

FOLD_CORRELATION = math.sqrt(1.6)
"""As for survival, but calibrated for labels: see `benchmarks/calibration.py`."""


@dataclass(frozen=True)
class Agreement:
    """Of each patient's most probable class with their label."""

    accuracy: float
    balanced_accuracy: float
    confusion: list[list[int]]
    """[label][predicted class]."""


def auroc_performance(labels: Labels, probabilities: Floats, fold: Integers, seed: int = 0) -> Performance | None:
    """The area under the ROC curve of each class against the rest, averaged. None if a fold has only one class."""
    random, folds = np.random.default_rng(seed), members_by_fold(fold)
    if any(len(np.unique(labels.index[members])) < 2 for members in folds):
        return None
    return over_folds([_auroc(labels.index[m], probabilities[m], random) for m in folds], FOLD_CORRELATION)


def agreement(labels: Labels, probabilities: Floats) -> Agreement:
    confusion = np.zeros((len(labels.classes),) * 2, int)
    np.add.at(confusion, (labels.index, probabilities.argmax(axis=1)), 1)
    right, totals = confusion.diagonal(), confusion.sum(axis=1)
    balanced = (right[totals > 0] / totals[totals > 0]).mean()
    return Agreement(float(right.sum() / totals.sum()), float(balanced), confusion.tolist())


def _auroc(index: Integers, probabilities: Floats, random: np.random.Generator) -> FoldStatistic:
    counts, shuffled = bootstrap_counts(len(index), random), random.permuted(np.tile(index, (RESAMPLES, 1)), axis=1)
    values, permuted, resampled = [], [], []
    for one in np.unique(index):
        value, draws = share_in_order((index != one)[:, None] & (index == one), probabilities[:, one], counts)
        values.append(value)
        resampled.append(draws)
        # Mann and Whitney: the area is the class's sum of centred ranks, over the number of pairs.
        ranks = (percentiles(probabilities[:, one]) - 0.5) * len(index)
        permuted.append((shuffled == one) @ ranks / ((index == one).sum() * (index != one).sum()))
    return FoldStatistic(float(np.mean(values)), float(np.mean(permuted, axis=0).var()), np.stack(resampled))
