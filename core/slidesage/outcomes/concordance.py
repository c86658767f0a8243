"""Harrell's C-index, and whether a cross-validated one is better than chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from slidesage.arrays import Flags, Floats, Integers
from slidesage.outcomes.survival import Survival
from slidesage.resampling import Z_95, bootstrap_counts, mean_where_defined, members_by_fold

FOLD_CORRELATION = math.sqrt(1.5)
"""Folds share training patients, so their mean varies this much more than that of independent folds would.

Without it the test fires on about 10% of cohorts with random outcomes instead of 5%.
"""


@dataclass(frozen=True)
class Performance:
    folds: list[float]
    mean: float
    std: float
    ci_low: float
    ci_high: float
    p: float
    """One-sided, against chance."""

    @property
    def better_than_chance(self) -> bool:
        return self.p < 0.05


def comparable_pairs(survival: Survival) -> Flags:
    """[i, j] is True where patient i is known to have had the event before patient j."""
    time, event = survival.time, survival.event
    pairs: Flags = event[:, None] & ((time[:, None] < time) | ((time[:, None] == time) & ~event))
    return pairs


def c_index(survival: Survival, score: Floats) -> float:
    """The share of comparable pairs that `score` puts in order. A higher score means longer survival."""
    pairs = comparable_pairs(survival)
    return float(0.5 + _order(score)[pairs].mean() / 2)


@dataclass(frozen=True)
class FoldStatistic:
    value: float
    chance_variance: float
    resampled: Floats
    """[..., resamples]. NaN where a resample has no pair to compare."""


def share_in_order(pairs: Flags, score: Floats, counts: Floats) -> tuple[float, Floats]:
    """The share of the pairs that the score puts in order, and the same in each resample of `counts`."""
    comparable = pairs.astype(np.float32)
    agreeing = comparable * _order(score).astype(np.float32)
    with np.errstate(invalid="ignore"):
        resampled = ((counts @ agreeing) * counts).sum(axis=1) / ((counts @ comparable) * counts).sum(axis=1)
    return float(0.5 + agreeing.sum(dtype=float) / pairs.sum() / 2), 0.5 + resampled / 2


def over_folds(folds: list[FoldStatistic], fold_correlation: float) -> Performance:
    """The mean, its 95% interval and its test against chance. One fold is one model, and needs no widening."""
    inflation = fold_correlation if len(folds) > 1 else 1.0
    values = [fold.value for fold in folds]
    mean = float(np.mean(values))
    chance_sd = inflation * math.sqrt(sum(fold.chance_variance for fold in folds)) / len(folds)
    draws = mean_where_defined(np.vstack([fold.resampled for fold in folds]))
    low, high = np.clip(mean + inflation * (np.nanquantile(draws, [0.025, 0.975]) - mean), 0, 1).tolist()
    p = float(scipy.special.ndtr((0.5 - mean) / chance_sd)) if chance_sd else 1.0
    return Performance(values, mean, float(np.std(values)), low, high, p)


def survival_performance(survival: Survival, score: Floats, fold: Integers, seed: int = 0) -> Performance | None:
    """Each fold's model has its own scale, so no pair crosses folds. None if a fold has no comparable pair."""
    random, folds = np.random.default_rng(seed), []
    for members in members_by_fold(fold):
        pairs = comparable_pairs(survival[members])
        if not pairs.any():
            return None
        value, resampled = share_in_order(pairs, score[members], bootstrap_counts(len(members), random))
        folds.append(FoldStatistic(value, permutation_variance(pairs, score[members]), resampled))
    return over_folds(folds, FOLD_CORRELATION)


def against_retraining(performance: Performance, by_chance: Sequence[float]) -> Performance:
    """For folds that keep sites apart, where no factor is known: `by_chance` is what shuffled outcomes reached."""
    centre, spread, count = max(0.5, float(np.mean(by_chance))), float(np.std(by_chance, ddof=1)), len(by_chance)
    t = (performance.mean - centre) / max(1e-9, spread * math.sqrt(1 + 1 / count))
    low, high = np.clip(performance.mean + np.array([-Z_95, Z_95]) * spread, 0, 1).tolist()
    low, high = min(low, performance.ci_low), max(high, performance.ci_high)
    return replace(performance, ci_low=low, ci_high=high, p=float(scipy.special.stdtr(count - 1, -t)))


def permutation_variance(pairs: Flags, score: Floats) -> float:
    """The exact variance of the C-index over all permutations of the scores (Daniels, Biometrika 1944)."""
    n = len(score)
    outcome, order = pairs.astype(np.float64) - pairs.T, _order(score)
    squares = [float((matrix**2).sum()) for matrix in (outcome, order)]
    crosses = [float((matrix.sum(1) ** 2).sum() - (matrix**2).sum()) for matrix in (outcome, order)]
    variance = 2 * math.prod(squares) / (n * (n - 1)) + 4 * math.prod(crosses) / (n * (n - 1) * max(1, n - 2))
    return variance / (4 * float(pairs.sum())) ** 2


def _order(score: Floats) -> Floats:
    """[i, j] is 1 where j scores higher than i, -1 where lower, and 0 for a tie."""
    order: Floats = np.sign(score.astype(np.float64) - score[:, None])
    return order
