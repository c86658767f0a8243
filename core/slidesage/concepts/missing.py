"""What the dictionary misses: kinds of highly attended patches that predict what it leaves unexplained."""

import warnings
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Flags, Floats, Integers
from slidesage.concepts.attended import Attended, Patches
from slidesage.concepts.directions import example_direction
from slidesage.concepts.structure import FEWEST_PATIENTS, Ridge, correlation_within

_CLUSTERS = 16
_MOST_CLUSTERED = 6000
_FEWEST_PATIENTS_OF_A_CLUSTER = 5
_MOST_REPORTED = 4
_LEAST_GAIN = 0.02
_ABOUT_AS_MUCH = 0.9


@dataclass(frozen=True)
class Cluster:
    members: Flags
    """Among the most attended patches."""
    direction: Floats
    gain: float
    """The further share of the prediction that it explains, beyond the dictionary and the clusters before it."""
    r: float
    """With the prediction, as in the profile."""


def missing_clusters(attended: Attended, known: Floats, prediction: Floats, fold: Integers, seed: int) -> list[Cluster]:
    """`known` is the dictionary's scores [patients, concepts], of which there may be none.

    Clusters are added to the dictionary one at a time, so that no two of those reported say the same. Of those
    that add about as much, the largest is taken: a few odd patches often point the same way as a common tissue.
    """
    if len(prediction) < FEWEST_PATIENTS:
        return []
    kinds, found = _kinds(attended.top, seed), list[Cluster]()
    means = [attended.top.vectors[members].mean(axis=0, dtype=np.float32) for members in kinds]
    directions = [example_direction(mean, attended.background) for mean in means]
    scores = {number: attended.concept_scores(direction) for number, direction in enumerate(directions)}
    explained = Ridge(known, prediction, fold).explained() if known.size else 0.0
    while scores and len(found) < _MOST_REPORTED:
        with_each = {n: Ridge(np.column_stack([known, s]), prediction, fold).explained() for n, s in scores.items()}
        gains = {number: share - explained for number, share in with_each.items()}
        if (most := max(gains.values())) < _LEAST_GAIN:
            break
        best = max((n for n in gains if gains[n] >= _ABOUT_AS_MUCH * most), key=lambda n: kinds[n].sum())
        r = float(correlation_within(np.column_stack([scores[best], prediction]), fold)[0, 1])
        found.append(Cluster(kinds[best], directions[best], gains[best], r))
        known, explained = np.column_stack([known, scores.pop(best)]), with_each[best]
    return found


def _kinds(patches: Patches, seed: int) -> list[Flags]:
    """k-means. A cluster from a few patients is their own peculiarity, and no kind of tissue."""
    from scipy.cluster.vq import kmeans2

    random = np.random.default_rng(seed)
    rows = np.sort(random.permutation(len(patches.vectors))[:_MOST_CLUSTERED])
    distinct = np.unique(patches.vectors[rows].astype(np.float32), axis=0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # An empty cluster is dropped below.
        centres, _ = kmeans2(distinct, max(1, min(_CLUSTERS, len(distinct) // 12)), 20, minit="++", rng=random)
    nearest = (patches.scores(centres.T) - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    kinds = (nearest == number for number in range(len(centres)))
    return [kind for kind in kinds if len(np.unique(patches.patient[kind])) >= _FEWEST_PATIENTS_OF_A_CLUSTER]
