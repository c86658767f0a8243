"""Equations 1 to 6: which dimensions of an embedding go with which handcrafted features."""

from dataclasses import dataclass

import numpy as np
import scipy

from slidesage.arrays import Flags, Floats, Integers
from slidesage.progress import Progress, tracked, unwatched
from slidesage.resampling import FEWEST_PATIENTS

PERMUTATIONS = 100
_STEPS_OF_R = 1000
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Cutoffs:
    """The defaults are the paper's."""

    least_r: float = 0.5
    most_p: float = 0.05
    top: int = 288
    """The most dimensions that are kept of each embedding."""

    def bar(self, patients: Integers) -> Floats:
        """The least |r| that passes both thresholds, for each number of patients."""
        freedom = np.maximum(patients - 2, 1)
        t = scipy.special.stdtrit(freedom, self.most_p / 2)
        return np.asarray(np.maximum(self.least_r, np.abs(t) / np.sqrt(t**2 + freedom)))


@dataclass(frozen=True)
class Correlations:
    r: Floats
    """[dimensions, features]. NaN where either is constant, or too few patients have the feature."""
    patients: Integers
    """[features]: how many have each. Not every biopsy has every structure."""

    @property
    def p(self) -> Floats:
        """Two-sided, from Student's t."""
        return np.asarray(scipy.special.betainc(np.maximum(self.patients - 2, 1) / 2, 0.5, 1 - self.r**2))

    def __getitem__(self, dimension: int) -> "Correlations":
        return Correlations(self.r[dimension], self.patients)

    def passing(self, cutoffs: Cutoffs) -> Flags:
        """The sparsification: which pairs pass both thresholds."""
        return np.abs(self.r) >= cutoffs.bar(self.patients)

    def sparse(self, cutoffs: Cutoffs) -> Floats:
        return np.where(self.passing(cutoffs), self.r, 0)


def correlate(embeddings: Floats, handcrafted: Floats) -> Correlations:
    """Equations 1 to 3: Pearson's r of [patients, dimensions] with [patients, features].

    A feature may be NaN for some patients. Each pair then uses the others, and all pairs are still three products.
    """
    present = ~np.isnan(handcrafted)
    patients = present.sum(axis=0)
    counted, weights = np.maximum(patients, 1), present.astype(np.float64)
    e = embeddings - embeddings.mean(axis=0, dtype=np.float64)
    h = np.where(present, handcrafted - np.nansum(handcrafted, axis=0) / counted, 0)
    e_squares, h_spread = (e**2).T @ weights, (h**2).sum(axis=0)
    e_spread = e_squares - (e.T @ weights) ** 2 / counted
    # What is constant but for rounding would otherwise correlate at random.
    varies = (e_spread > _ROUNDING * e_squares) & (h_spread > _ROUNDING**2 * np.nansum(handcrafted**2, axis=0))
    with np.errstate(invalid="ignore", divide="ignore"):
        r = (e.T @ h / np.sqrt(e_spread * h_spread)).clip(-1, 1)
    return Correlations(np.where(varies & (patients >= FEWEST_PATIENTS), r, np.nan), patients)


def top_dimensions(sparse: Floats, most: int) -> Integers:
    """Equations 4 to 6: distinct dimensions by their largest |r|, and fewer than `most` where fewer pass."""
    strongest = np.abs(sparse).max(axis=1, initial=0)
    return np.argsort(-strongest, kind="stable")[: min(most, np.count_nonzero(strongest))]


def chance_table(embeddings: Floats, handcrafted: Floats, seed: int = 0, progress: Progress = unwatched) -> Floats:
    """[features, steps of |r|]: how many dimensions reach each step, on average, with the patients permuted.

    Kept as a table so that `passing_by_chance` answers at once for any thresholds.
    """
    random, features = np.random.default_rng(seed), handcrafted.shape[1]
    counts = np.zeros(features * (_STEPS_OF_R + 1))
    for _ in tracked(range(PERMUTATIONS), progress):
        r = correlate(random.permutation(embeddings), handcrafted).r
        cells = np.abs(r) * _STEPS_OF_R + np.arange(features) * (_STEPS_OF_R + 1)
        counts += np.bincount(cells[~np.isnan(r)].astype(int), minlength=len(counts))
    return np.asarray(counts.reshape(features, -1)[:, ::-1].cumsum(axis=1)[:, ::-1] / PERMUTATIONS)


def passing_by_chance(table: Floats, patients: Integers, cutoffs: Cutoffs) -> float:
    steps = np.rint(cutoffs.bar(patients) * _STEPS_OF_R).astype(int)
    return float(table[np.arange(len(table)), steps].sum())


def q_of(p: Floats) -> Floats:
    """Benjamini and Hochberg's, over those that are not NaN. scipy.stats has it, but is too heavy for the API."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate((p[order] * len(order) / np.arange(1, len(order) + 1))[::-1])[::-1]
    return q
