"""Spearman's r with a prediction, within folds, under resampling and permutation. No resample is ever sorted."""

from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.resampling import (
    FEWEST_PATIENTS,
    RESAMPLES,
    bootstrap_counts,
    mean_where_defined,
    members_by_fold,
    percentiles,
)


@dataclass(frozen=True)
class Correlation:
    by_fold: Floats
    """[folds]. NaN where it is not estimable."""
    resampled: Floats
    """[resamples]: the mean over folds, with patients drawn again within each."""
    permuted: Floats

    @property
    def r(self) -> float:
        return float(mean_where_defined(self.by_fold))

    @property
    def p(self) -> float:
        return float(1 + (np.abs(self.permuted) >= abs(self.r) - 1e-9).sum()) / (1 + RESAMPLES)

    @property
    def folds_agreeing(self) -> int:
        """With the sign of the mean."""
        return int((self.by_fold * self.r > 0).sum())


class Ranking:
    """A prediction with its resamples, drawn once, so that the draws of any two scores can be paired."""

    def __init__(self, prediction: Floats, fold: Integers, seed: int = 0) -> None:
        random = np.random.default_rng(seed)
        self._folds = [(members, _Fold(prediction[members], random)) for members in members_by_fold(fold)]
        self._enough = len(prediction) >= FEWEST_PATIENTS

    def correlate(self, scores: Floats) -> Correlation:
        """`scores` has one number for each patient."""
        r, resampled, permuted = map(
            np.stack, zip(*(fold.correlate(scores[m]) for m, fold in self._folds), strict=True)
        )
        return Correlation(
            r if self._enough else r * np.nan, mean_where_defined(resampled), mean_where_defined(permuted)
        )


def standard_ranks(values: Floats) -> Floats:
    """Centred and of length one, so that a dot product is Spearman's r. NaN where all values are equal."""
    ranks = percentiles(values) - 0.5
    with np.errstate(invalid="ignore"):
        standard: Floats = ranks / np.linalg.norm(ranks)
    return standard


def _whole_ranks(values: Floats) -> Floats:
    """Twice the centred ranks. In a small fold, where permutations tie, float32 sums their products exactly."""
    return np.asarray(np.rint(2 * len(values) * (percentiles(values) - 0.5)), np.float32)


class _Fold:
    def __init__(self, prediction: Floats, random: np.random.Generator) -> None:
        self._ranks = standard_ranks(prediction)
        self._shuffled = random.permuted(np.tile(_whole_ranks(prediction), (RESAMPLES, 1)), axis=1)
        self._counts = np.ascontiguousarray(bootstrap_counts(len(prediction), random).T)
        y = self._resampled_ranks(prediction)
        self._weighted = self._counts * y
        self._squares = np.einsum("pr,pr->r", self._weighted, y)

    def correlate(self, scores: Floats) -> tuple[Floats, Floats, Floats]:
        whole, x = _whole_ranks(scores), self._resampled_ranks(scores)
        length = np.linalg.norm(self._shuffled[0].astype(float)) * np.linalg.norm(whole.astype(float))
        with np.errstate(invalid="ignore"):
            resampled = np.einsum("pr,pr->r", self._weighted, x) / np.sqrt(
                np.einsum("pr,pr,pr->r", self._counts, x, x) * self._squares
            )
            permuted = (self._shuffled @ whole).astype(float) / length
        return self._ranks @ standard_ranks(scores), resampled, permuted

    def _resampled_ranks(self, values: Floats) -> Floats:
        """[patients, resamples]: twice each patient's centred rank in each resample.

        A rank is the number of draws below the patient's value, plus half of those equal to it.
        """
        order, drawn = np.argsort(values), np.empty((len(values) + 1, RESAMPLES), np.float32)
        drawn[0] = -len(values) / 2
        for position, patient in enumerate(order):
            np.add(drawn[position], self._counts[patient], out=drawn[position + 1])
        below, through = (np.searchsorted(values[order], values, side) for side in ("left", "right"))
        ranks: Floats = drawn[below] + drawn[through]
        return ranks
