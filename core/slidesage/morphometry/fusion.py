"""Equation 7, and the cross-validation that sets it against its parts."""

import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold
from threadpoolctl import threadpool_limits

from slidesage.arrays import Flags, Floats, Integers
from slidesage.morphometry.comparison import FUSION, FUSION_OF_ALL, FUSIONS, HANDCRAFTED, Comparison, Gain, Probe
from slidesage.morphometry.correlation import Cutoffs, correlate, top_dimensions
from slidesage.morphometry.endpoints import FOLDS
from slidesage.morphometry.metrics import (
    AUROC_INFLATION,
    GAIN_INFLATION,
    Classifier,
    Interval,
    fold_aurocs,
    interval,
    score,
)
from slidesage.morphometry.probing import CLASSIFIERS, standardised
from slidesage.parallel import in_order
from slidesage.progress import Progress, part_of, tracked, unwatched

REPEATS = 10
_THREADS = min(4, os.cpu_count() or 1)
"""Each holds several copies of the features."""


@dataclass(frozen=True)
class Cases:
    """A row for each patient."""

    embeddings: Mapping[str, Floats]
    handcrafted: Floats
    """NaN where a patient lacks a feature."""
    positive: Flags


@dataclass(frozen=True)
class HeldOut:
    probabilities: dict[tuple[str, Classifier], Floats]
    """[repeats, patients], for each set of features and each classifier."""
    kept: dict[str, float]


def compare(cases: Cases, cutoffs: Cutoffs, seed: int = 0, progress: Progress = unwatched) -> Comparison:
    """Every set of features under both classifiers, by repeated stratified folds and by the paper's leave-one-out."""
    positive, folds = cases.positive, repeated_folds(cases.positive, seed)
    turn = FOLDS * REPEATS / (FOLDS * REPEATS + len(positive))
    repeated = cross_validate(cases, folds, cutoffs, part_of(progress, 0, turn))
    alone = cross_validate(cases, np.arange(len(positive))[None], cutoffs, part_of(progress, turn, 1)).probabilities
    aurocs = {probe: fold_aurocs(positive, values, folds) for probe, values in repeated.probabilities.items()}
    probes = [
        Probe(
            *probe,
            auroc=_within_0_and_1(interval(aurocs[probe], AUROC_INFLATION)),
            repeated=score(positive, values, folds),
            leave_one_out=score(positive, alone[probe], np.zeros_like(folds[:1])),
            probabilities=alone[probe][0].tolist(),
        )
        for probe, values in repeated.probabilities.items()
    ]
    gains = [
        Gain(fusion, part, classifier, interval(aurocs[fusion, classifier] - aurocs[part, classifier], GAIN_INFLATION))
        for fusion in (FUSIONS if cases.embeddings else ())
        for part, classifier in aurocs
        if part not in FUSIONS
    ]
    return Comparison(probes, gains, repeated.kept)


def repeated_folds(positive: Flags, seed: int = 0, repeats: int = REPEATS) -> Integers:
    """[repeats, patients]: the fold that holds each patient out."""
    folds = np.empty((repeats, len(positive)), int)
    splitter = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=seed)
    for number, (_, held_out) in enumerate(splitter.split(positive, positive)):
        folds[number // FOLDS, held_out] = number % FOLDS
    return folds


def cross_validate(cases: Cases, folds: Integers, cutoffs: Cutoffs, progress: Progress = unwatched) -> HeldOut:
    probabilities: dict[tuple[str, Classifier], Floats] = defaultdict(lambda: np.empty(folds.shape))
    kept = dict.fromkeys(cases.embeddings, 0.0)
    splits = [(repeat, fold != number) for repeat, fold in enumerate(folds) for number in np.unique(fold)]
    results = in_order(partial(_predict, cases, cutoffs), [training for _, training in splits], _THREADS, _THREADS)
    # NumPy and SciPy each bring their own BLAS threads, which would spend far longer waiting for one another.
    with threadpool_limits(1, "blas"), closing(results):
        for (repeat, training), (top, predicted) in zip(tracked(splits, progress), results, strict=True):
            kept = {name: kept[name] + len(top[name]) / len(splits) for name in top}
            for probe, held_out in predicted.items():
                probabilities[probe][repeat, ~training] = held_out
    return HeldOut(dict(probabilities), kept)


def fuse(embeddings: Mapping[str, Floats], top: Mapping[str, Integers], handcrafted: Floats) -> Floats:
    """Equation 7: the top dimensions of each embedding, beside the handcrafted features."""
    return np.hstack([*(values[:, top[name]] for name, values in embeddings.items()), handcrafted])


def _predict(
    cases: Cases, cutoffs: Cutoffs, training: Flags
) -> tuple[dict[str, Integers], dict[tuple[str, Classifier], Floats]]:
    """The dimensions that the training patients choose, and the probabilities of the other patients."""
    top = {
        name: top_dimensions(correlate(values[training], cases.handcrafted[training]).sparse(cutoffs), cutoffs.top)
        for name, values in cases.embeddings.items()
    }
    predicted = {}
    for name, values in _feature_sets(cases, top).items():
        z = standardised(values, training)
        for classifier, predict in CLASSIFIERS.items():
            predicted[name, classifier] = predict(z[training], cases.positive[training], z[~training])
    return top, predicted


def _feature_sets(cases: Cases, top: Mapping[str, Integers]) -> dict[str, Floats]:
    """Equation 7 drops whatever an embedding knows that morphometry does not, so all dimensions are tried too."""
    parts = {**cases.embeddings, HANDCRAFTED: cases.handcrafted}
    if not cases.embeddings:
        return parts
    return parts | {FUSION: fuse(cases.embeddings, top, cases.handcrafted), FUSION_OF_ALL: np.hstack([*parts.values()])}


def _within_0_and_1(auroc: Interval) -> Interval:
    return replace(auroc, low=max(0, auroc.low), high=min(1, auroc.high))
