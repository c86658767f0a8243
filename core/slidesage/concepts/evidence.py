"""All that is measured of a family of concepts: against the prediction, the real outcome, and even attention."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from slidesage.arrays import Floats
from slidesage.concepts.attended import Attended
from slidesage.concepts.profile import Association, associations
from slidesage.concepts.ranking import Ranking
from slidesage.multiplicity import benjamini_hochberg, holm
from slidesage.outcomes.endpoint import Endpoint
from slidesage.outcomes.regression import Effect
from slidesage.resampling import Estimate, standardised_within


@dataclass(frozen=True)
class Evidence:
    association: Association
    folds_agreeing: int
    """How many folds' r has the sign of the mean."""
    outcome: Effect | None
    """Of one standard deviation of the score, on the real outcome."""
    uniform: Estimate | None
    """r with every patch weighing the same."""
    sharpening: Estimate | None
    """Δ|r|: |r| with the model's attention, less |r| without."""
    scores: list[float]
    """One for each patient of the roster."""


def examine(
    names: Sequence[str], directions: Floats, attended: Attended, ranking: Ranking, endpoint: Endpoint | None
) -> tuple[list[Evidence], Estimate | None]:
    """The evidence for each of the directions [concepts, dimensions], and the mean Δ|r| of those that have one."""
    scores = attended.concept_scores(directions)
    weighted, even = ([*map(ranking.correlate, s.T)] for s in (scores, attended.uniform @ directions.T))
    gain = np.array([abs(a.r) - abs(b.r) for a, b in zip(weighted, even, strict=True)])
    resampled = np.array([np.abs(a.resampled) - np.abs(b.resampled) for a, b in zip(weighted, even, strict=True)])
    effects = outcome_effects(scores, endpoint) if endpoint else [None] * len(names)
    evidence = [
        Evidence(
            association,
            weighted[j].folds_agreeing,
            effects[j],
            Estimate.of(even[j].r, even[j].resampled),
            Estimate.of(gain[j], resampled[j]),
            scores[:, j].tolist(),
        )
        for j, association in enumerate(associations(names, weighted))
    ]
    known = ~np.isnan(gain)
    return evidence, Estimate.of(gain[known].mean(), resampled[known].mean(axis=0)) if known.any() else None


def outcome_effects(scores: Floats, endpoint: Endpoint) -> list[Effect | None]:
    """Each column of [roster, concepts] on its own, per standard deviation, with Benjamini and Hochberg's q."""
    standard = standardised_within(endpoint.fold, scores[endpoint.patients])
    effects = [endpoint.regress(column[:, None]).effect(0) for column in standard.T]
    q = benjamini_hochberg([effect.p if effect else None for effect in effects])
    return [effect and replace(effect, q=its_q) for effect, its_q in zip(effects, q, strict=True)]


def as_tried(family: Sequence[Evidence], discarded: int) -> list[Evidence]:
    """Concepts that were asked about after the results were seen: q becomes Holm's, over every try."""
    with_prediction = holm([one.association.p for one in family], discarded)
    with_outcome = holm([one.outcome.p if one.outcome else None for one in family], discarded)
    return [
        replace(one, association=replace(one.association, q=q), outcome=one.outcome and replace(one.outcome, q=its_q))
        for one, q, its_q in zip(family, with_prediction, with_outcome, strict=True)
    ]
