"""The concept profile: how each concept's score goes with the model's prediction across a cohort."""

import math
from collections.abc import Sequence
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
class Association:
    """Spearman's r with the prediction, averaged over folds. Positive is favourable. None is not estimable."""

    concept: str
    r: float | None
    ci_low: float | None
    ci_high: float | None
    p: float | None
    q: float | None


def concept_profile(
    concepts: Sequence[str], scores: Floats, prediction: Floats, fold: Integers, seed: int = 0
) -> list[Association]:
    """From scores [patients, concepts] and the prognostic score [patients], in the order of `concepts`.

    Intervals are bootstrapped and p is by permutation, both within folds. q is Benjamini and Hochberg's.
    """
    random = np.random.default_rng(seed)
    by_fold = [_one_fold(scores[members], prediction[members], random) for members in members_by_fold(fold)]
    r, resampled, permuted = (mean_where_defined(np.stack(part)) for part in zip(*by_fold, strict=True))
    r = r if len(prediction) >= FEWEST_PATIENTS else np.full_like(r, np.nan)
    estimable = ~np.isnan(r)
    low, high, p, q = np.full((4, len(concepts)), np.nan)
    if estimable.any():
        low[estimable], high[estimable] = np.nanquantile(resampled[:, estimable], [0.025, 0.975], axis=0)
        p[estimable] = (1 + (np.abs(permuted) >= np.abs(r) - 1e-9).sum(axis=0)[estimable]) / (1 + RESAMPLES)
        q[estimable] = benjamini_hochberg(p[estimable])
    rows = np.stack([r, low, high, p, q], axis=1).tolist()
    return [
        Association(concept, *(None if math.isnan(value) else value for value in row))
        for concept, row in zip(concepts, rows, strict=True)
    ]


def favourable_first(profile: Sequence[Association]) -> list[int]:
    """Positions in the profile, with those that are not estimable last."""
    keys = [math.inf if row.r is None else -row.r for row in profile]
    return sorted(range(len(keys)), key=keys.__getitem__)


def benjamini_hochberg(p: Floats) -> Floats:
    largest_first = np.argsort(-p)
    q = np.empty(len(p))
    q[largest_first] = np.minimum.accumulate(p[largest_first] * len(p) / np.arange(len(p), 0, -1))
    return q


def _one_fold(scores: Floats, prediction: Floats, random: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """r [concepts], and r under resampling and under permutation [resamples, concepts]."""
    concept_ranks = np.stack([_standard_ranks(column) for column in scores.T], axis=1)
    prediction_ranks = _standard_ranks(prediction)
    shuffled = random.permuted(np.tile(prediction_ranks, (RESAMPLES, 1)), axis=1)

    counts = np.ascontiguousarray(bootstrap_counts(len(prediction), random).T)
    drawn = np.empty((len(prediction) + 1, RESAMPLES), np.float32)
    y = _resampled_ranks(prediction, counts, drawn)
    weighted_y = counts * y
    y_squares = np.einsum("pr,pr->r", weighted_y, y)
    resampled = np.empty((RESAMPLES, scores.shape[1]))
    for concept, column in enumerate(scores.T):
        x = _resampled_ranks(column, counts, drawn)
        with np.errstate(invalid="ignore"):
            resampled[:, concept] = np.einsum("pr,pr->r", weighted_y, x) / np.sqrt(
                np.einsum("pr,pr,pr->r", counts, x, x) * y_squares
            )
    return prediction_ranks @ concept_ranks, resampled, shuffled @ concept_ranks


def _standard_ranks(values: Floats) -> Floats:
    """Centred and of length one, so that a dot product is Spearman's r. NaN where all values are equal."""
    ranks = percentiles(values) - 0.5
    with np.errstate(invalid="ignore"):
        standard: Floats = ranks / np.linalg.norm(ranks)
    return standard


def _resampled_ranks(values: Floats, counts: Floats, drawn: Floats) -> Floats:
    """[patients, resamples]: twice each patient's centred rank in each resample, with no resample sorted.

    A rank is the number of draws below the patient's value, plus half of those equal to it. `drawn` is working space.
    """
    order = np.argsort(values)
    drawn[0] = -len(values) / 2
    for position, patient in enumerate(order):
        np.add(drawn[position], counts[patient], out=drawn[position + 1])
    below, through = (np.searchsorted(values[order], values, side) for side in ("left", "right"))
    ranks: Floats = drawn[below] + drawn[through]
    return ranks
