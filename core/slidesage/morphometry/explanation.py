"""One embedding explained by the handcrafted features: its dimensions ranked, and what each goes with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from slidesage.arrays import Floats
from slidesage.morphometry.correlation import Correlations, Cutoffs, correlate, passing_by_chance, q_of, top_dimensions
from slidesage.morphometry.endpoints import Endpoint
from slidesage.morphometry.metrics import auroc
from slidesage.morphometry.patients import Handcrafted


@dataclass(frozen=True)
class RankedDimension:
    dimension: int
    """From 0, as in the feature files."""
    kept: bool
    """Among the top N of those with a pair that passes."""
    passing: int
    """How many features it passes with."""
    feature: str | None
    """The title of the one that it goes with most. None, like `r` and `patients`, where the dimension is constant."""
    r: float | None
    patients: int | None
    auroc: float | None
    """Of this dimension alone for the outcome. Below 0.5, it is lower in the patients who have that."""
    q: float | None
    """Of that AUROC, over all dimensions."""


@dataclass(frozen=True)
class Explanation:
    patients: list[str]
    vectors: Floats
    """[patients, dimensions]."""
    handcrafted: Handcrafted
    chance: Floats
    """From `chance_table`."""
    endpoint: Endpoint | None

    @cached_property
    def correlations(self) -> Correlations:
        return correlate(self.vectors, self.handcrafted.values)

    def pairs(self, cutoffs: Cutoffs) -> tuple[int, float]:
        """How many pass, and how many do with the patients permuted."""
        found = self.correlations
        return int(found.passing(cutoffs).sum()), passing_by_chance(self.chance, found.patients, cutoffs)

    def ranked(self, cutoffs: Cutoffs) -> list[RankedDimension]:
        """By explainability: the strongest pair that passes, and after those the strongest that does not."""
        r, patients = self.correlations.r, self.correlations.patients
        passing = self.correlations.passing(cutoffs)
        strength = np.nan_to_num(np.abs(r) + passing, nan=-1)
        kept = set(top_dimensions(self.correlations.sparse(cutoffs), cutoffs.top).tolist())
        best, (aurocs, q) = strength.argmax(axis=1), self._relevance

        def row(dimension: int, feature: int) -> RankedDimension:
            known = not np.isnan(r[dimension, feature])
            return RankedDimension(
                dimension,
                kept=dimension in kept,
                passing=int(passing[dimension].sum()),
                feature=self.handcrafted.columns[feature].title if known else None,
                r=rounded(r[dimension, feature]),
                patients=int(patients[feature]) if known else None,
                auroc=rounded(aurocs[dimension]),
                q=rounded(q[dimension]),
            )

        return [
            row(dimension, best[dimension]) for dimension in np.argsort(-strength.max(axis=1), stable=True).tolist()
        ]

    @cached_property
    def _relevance(self) -> tuple[Floats, Floats]:
        """Each dimension's AUROC, and its q from Mann and Whitney's test."""
        if self.endpoint is None:
            return (np.full(self.vectors.shape[1], np.nan),) * 2
        known, positive = self.endpoint.known, self.endpoint.answers
        aurocs = np.array([auroc(positive, values) for values in self.vectors[known].T])
        spread = np.sqrt((len(positive) + 1) / (12 * positive.sum() * (~positive).sum()))
        return aurocs, q_of(2 * scipy.special.ndtr(-np.abs(aurocs - 0.5) / spread))


def rounded(value: float) -> float | None:
    """To four significant digits, and None for NaN."""
    return None if np.isnan(value) else float(f"{value:.4g}")
