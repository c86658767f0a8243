"""Table 1's metrics and curves from held-out probabilities, and the intervals that go beside them."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from slidesage.arrays import Flags, Floats, Integers
from slidesage.morphometry.endpoints import FOLDS
from slidesage.resampling import members_by_fold, percentiles

Classifier = Literal["Logistic regression", "kNN"]

CURVE_AT = np.linspace(0, 1, 201)

AUROC_INFLATION, GAIN_INFLATION = 2.0, 1.5
"""Of the variance. With a few features of noise, plain intervals lie above chance twice as often as they should."""


@dataclass(frozen=True)
class Metrics:
    """F1, precision and recall are weighted by class, as the paper's are. So recall equals accuracy."""

    accuracy: float
    balanced_accuracy: float
    mcc: float
    f1: float
    precision: float
    recall: float
    specificity: float
    sensitivity: float
    auroc: float
    auprc: float


@dataclass(frozen=True)
class Scored:
    metrics: Metrics
    roc: list[float]
    """The sensitivity at each false positive rate of `CURVE_AT`."""
    precision_recall: list[float]
    """The precision at each sensitivity of `CURVE_AT`."""


@dataclass(frozen=True)
class Interval:
    """At 95%."""

    mean: float
    low: float
    high: float


def score(positive: Flags, probabilities: Floats, folds: Integers) -> Scored:
    """The mean over repeats, from [repeats, patients] of held-out probabilities and of folds.

    AUROC and its curve are taken within each fold, since pooling the probabilities of several models biases them.
    """
    at_half = np.mean([_at_half(positive, one > 0.5) for one in probabilities], axis=0).tolist()
    areas, curves = zip(*(_precision_recall(positive, one) for one in probabilities), strict=True)
    roc = np.mean([_roc(*fold) for fold in _by_fold(positive, probabilities, folds)], axis=0)
    values = [*at_half, float(fold_aurocs(positive, probabilities, folds).mean()), float(np.mean(areas))]
    return Scored(Metrics(*values), roc.round(4).tolist(), np.mean(curves, axis=0).round(4).tolist())


def fold_aurocs(positive: Flags, probabilities: Floats, folds: Integers) -> Floats:
    return np.array([auroc(*fold) for fold in _by_fold(positive, probabilities, folds)])


def auroc(positive: Flags, values: Floats) -> float:
    ranks = percentiles(values)
    return float(0.5 + ranks[positive].mean() - ranks[~positive].mean())


def interval(by_fold: Floats, inflation: float) -> Interval:
    """Nadeau and Bengio's, widened. Folds share their training patients, so more repeats hardly narrow it."""
    error = math.sqrt(inflation * by_fold.var(ddof=1) * (1 / len(by_fold) + 1 / (FOLDS - 1)))
    mean, reach = float(by_fold.mean()), float(scipy.special.stdtrit(len(by_fold) - 1, 0.975)) * error
    return Interval(mean, mean - reach, mean + reach)


def _by_fold(positive: Flags, probabilities: Floats, folds: Integers) -> list[tuple[Flags, Floats]]:
    repeats = zip(probabilities, folds, strict=True)
    return [(positive[members], values[members]) for values, fold in repeats for members in members_by_fold(fold)]


def _at_half(positive: Flags, says_yes: Flags) -> list[float]:
    """The first eight of `Metrics`. A class that is never predicted has a precision of 0, as in scikit-learn."""
    confusion = np.bincount(2 * positive + says_yes, minlength=4).reshape(2, 2).astype(float)
    right, real, said = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    share, recall = real / real.sum(), right / real
    mcc = (right.prod() - confusion[0, 1] * confusion[1, 0]) / max(1, math.sqrt(real.prod() * said.prod()))
    f1, precision = share @ (2 * right / (real + said)), share @ (right / np.maximum(said, 1))
    return [share @ recall, recall.mean(), mcc, f1, precision, share @ recall, *recall]


def _above_each_value(positive: Flags, values: Floats) -> tuple[Integers, Integers]:
    """The true and the false positives, as the threshold falls through the distinct values."""
    _, level = np.unique(-values, return_inverse=True)
    true, false = (np.bincount(level[kind], minlength=level.max() + 1).cumsum() for kind in (positive, ~positive))
    return true, false


def _roc(positive: Flags, values: Floats) -> Floats:
    true, false = _above_each_value(positive, values)
    return np.interp(CURVE_AT, np.r_[0, false / false[-1]], np.r_[0, true / true[-1]])


def _precision_recall(positive: Flags, values: Floats) -> tuple[float, Floats]:
    """The average precision, and the curve."""
    true, false = _above_each_value(positive, values)
    precision, recall = true / (true + false), true / true[-1]
    return float(np.diff(recall, prepend=0) @ precision), precision[np.searchsorted(recall, CURVE_AT)]
