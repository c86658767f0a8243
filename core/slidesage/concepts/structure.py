"""Which concepts move together, and how much of the prediction they explain, together and each on its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.concepts.ranking import standard_ranks
from slidesage.resampling import held_out_parts, mean_where_defined, members_by_fold, standardised_within

FEWEST_PATIENTS = 30
NEAR_DUPLICATE = 0.85
_PENALTIES = np.logspace(-4, 2, 13)
"""For each training patient."""


@dataclass(frozen=True)
class ConceptGroup:
    """Concepts whose scores are near duplicates, or one that has none."""

    concepts: list[str]
    own: list[float]
    """For each, the share of the prediction that is no longer explained without it."""
    together: float
    """The same without all of them."""


@dataclass(frozen=True)
class Structure:
    explained: float
    """The share of the prediction's variance that the concepts explain, in patients whom the fit never saw."""
    groups: list[ConceptGroup]
    """Like beside like."""
    correlation: list[list[float]]
    """Spearman's, within folds, in the order of the groups' concepts."""

    @property
    def concepts(self) -> list[str]:
        return [concept for group in self.groups for concept in group.concepts]


class Ridge:
    """The prediction regressed on scores [patients, concepts], cross-validated. Both are standardised within folds."""

    def __init__(self, scores: Floats, prediction: Floats, fold: Integers) -> None:
        self._x, self._y = standardised_within(fold, scores), standardised_within(fold, prediction)
        self._parts = [(held, *_fit(self._x[~held], self._y[~held])) for held in held_out_parts(fold)]

    def explained(self, without: Sequence[int] = ()) -> float:
        """R², from 0 to 1. Leaving columns out is an update of the full fit, not a new one."""
        out, error = list(without), 0.0
        for held, inverse, weights in self._parts:
            if out:
                weights = weights - inverse[:, out] @ np.linalg.solve(inverse[np.ix_(out, out)], weights[out])
            error += float(((self._y[held] - self._x[held] @ weights) ** 2).sum())
        total = float(self._y @ self._y)
        return max(0.0, 1 - error / total) if total else 0.0


def concept_structure(names: Sequence[str], scores: Floats, prediction: Floats, fold: Integers) -> Structure | None:
    if not names or len(prediction) < FEWEST_PATIENTS:
        return None
    ridge, correlation = Ridge(scores, prediction, fold), correlation_within(scores, fold)
    explained, groups = ridge.explained(), _near_duplicates(correlation)

    def lost(columns: list[int]) -> float:
        return max(0.0, explained - ridge.explained(without=columns))

    order = np.concatenate(groups)
    described = [ConceptGroup([names[j] for j in group], [lost([j]) for j in group], lost(group)) for group in groups]
    return Structure(explained, described, correlation[np.ix_(order, order)].tolist())


def correlation_within(scores: Floats, fold: Integers) -> Floats:
    """[concepts, concepts]. Zero for a score that never varies."""
    ranks = [np.apply_along_axis(standard_ranks, 0, scores[members]) for members in members_by_fold(fold)]
    return np.nan_to_num(mean_where_defined(np.stack([one.T @ one for one in ranks])))


def _near_duplicates(correlation: Floats) -> list[list[int]]:
    """Complete linkage, so that every two concepts of a group are near duplicates."""
    from scipy.cluster.hierarchy import fcluster, leaves_list, linkage

    if len(correlation) == 1:
        return [[0]]
    tree = linkage(np.maximum(0, 1 - correlation[np.triu_indices(len(correlation), 1)]), "complete")
    group, order = fcluster(tree, 1 - NEAR_DUPLICATE, "distance"), leaves_list(tree)
    return [order[group[order] == number].tolist() for number in dict.fromkeys(group[order])]


def _fit(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """(XᵀX + λI)⁻¹ and the weights, with the λ that does best when each patient is left out in turn."""
    spread, axes = np.linalg.eigh(x.T @ x)
    turned = x @ axes
    shrunk = 1 / (spread[:, None] + len(x) * _PENALTIES)
    left_out = (y[:, None] - turned * (y @ turned) @ shrunk) / (1 - turned**2 @ shrunk)
    inverse = axes * shrunk[:, (left_out**2).sum(axis=0).argmin()] @ axes.T
    return inverse, inverse @ (y @ x)
