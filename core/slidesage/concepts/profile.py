"""The concept profile: how each concept's score goes with the model's prediction across a cohort."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from slidesage.arrays import Floats, Integers
from slidesage.concepts.ranking import Correlation, Ranking
from slidesage.multiplicity import benjamini_hochberg
from slidesage.resampling import Estimate


@dataclass(frozen=True)
class Association:
    """Spearman's r with the prediction, averaged over folds. Positive is favourable. None is not estimable."""

    concept: str
    r: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    p: float | None = None
    q: float | None = None


def concept_profile(
    concepts: Sequence[str], scores: Floats, prediction: Floats, fold: Integers, seed: int = 0
) -> list[Association]:
    """From scores [patients, concepts] and the prognostic score [patients], in the order of `concepts`."""
    return associations(concepts, list(map(Ranking(prediction, fold, seed).correlate, scores.T)))


def associations(concepts: Sequence[str], correlations: Sequence[Correlation]) -> list[Association]:
    """Intervals are bootstrapped and p is by permutation, both within folds. q is Benjamini and Hochberg's."""
    estimates = [Estimate.of(one.r, one.resampled) for one in correlations]
    p = [one.p if r else None for one, r in zip(correlations, estimates, strict=True)]
    return [
        Association(concept, r.value, r.ci_low, r.ci_high, its_p, q) if r else Association(concept)
        for concept, r, its_p, q in zip(concepts, estimates, p, benjamini_hochberg(p), strict=True)
    ]


def favourable_first(association: Association) -> float:
    """A key to sort by. Those that are not estimable come last."""
    return math.inf if association.r is None else -association.r
