"""How often "better than chance" fires on random labels, with ridge regression standing in for ABMIL."""

import sys

import numpy as np
from scipy.special import softmax
from scipy.stats import norm

from slidesage.arrays import Floats
from slidesage.mil.protocol import FOLDS, assign_folds, split
from slidesage.outcomes.classification import FOLD_CORRELATION, auroc_performance
from slidesage.outcomes.targets import Labels

DIMENSIONS = 20
CASES = [(100, (0.5, 0.5)), (150, (0.8, 0.2)), (120, (0.4, 0.35, 0.25))]


def p_value(patients: int, shares: tuple[float, ...], seed: int) -> float:
    random = np.random.default_rng(seed)
    index = np.repeat(range(len(shares)), [round(share * patients) for share in shares])
    labels = Labels(tuple("abc"[: len(shares)]), random.permutation(index))
    features, fold = random.normal(size=(len(labels), DIMENSIONS)), assign_folds(labels, seed)
    probabilities: Floats = np.empty((len(labels), len(shares)))
    for number in range(FOLDS):
        parts = split(fold, number)
        x, y = features[parts.train], np.eye(len(shares))[labels.index[parts.train]]
        weights = np.linalg.solve(x.T @ x + len(x) * np.eye(DIMENSIONS), x.T @ (y - y.mean(axis=0)))
        probabilities[parts.test] = softmax(features[parts.test] @ weights, axis=1)
    performance = auroc_performance(labels, probabilities, fold, seed)
    assert performance is not None
    return performance.p


def main(cohorts: int) -> None:
    for patients, shares in CASES:
        z = norm.isf([p_value(patients, shares, seed) for seed in range(cohorts)])
        fires, without = (np.mean(z * factor > norm.isf(0.05)) for factor in (1, FOLD_CORRELATION))
        print(f"{patients} patients, classes {shares}: {fires:.1%}, or {without:.1%} without the factor", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
