"""SAGE on plain arrays, for a notebook and for any attention model."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from slidesage.arrays import unit
from slidesage.concepts.attended import attend, joined
from slidesage.concepts.profile import Association, concept_profile, favourable_first
from slidesage.errors import ModelError


def explain(
    features: Sequence[ArrayLike],
    attention: Sequence[ArrayLike],
    prediction: ArrayLike,
    concepts: Mapping[str, ArrayLike],
    fold: ArrayLike | None = None,
    seed: int = 0,
) -> list[Association]:
    """The concept profile, from the concept that goes most with a high prediction to the one that goes least.

    For each patient: `features` [patches, dimensions] in the concepts' space, `attention` [patches] after the softmax,
    a `prediction`, and, where predictions come from several models, the `fold` of the one that made it.
    """
    predicted, directions = np.asarray(prediction, float), unit(np.asarray(list(concepts.values()), np.float32))
    folds = np.zeros(len(features), int) if fold is None else np.asarray(fold)
    if not predicted.shape == folds.shape == (len(features),) == (len(attention),) or not np.isfinite(predicted).all():
        raise ModelError("Give one bag of features, one of attention and one finite prediction for each patient.")
    patients = []
    for patient, (its_features, its_attention) in enumerate(zip(features, attention, strict=True)):
        bag, weights = np.asarray(its_features, np.float32), np.asarray(its_attention, np.float32).ravel()
        if bag.shape != (len(weights), directions.shape[-1]) or not np.isfinite(bag).all():
            raise ModelError(f"Patient {patient} needs finite features of shape {len(weights), directions.shape[-1]}.")
        if not (weights >= 0).all() or not np.isclose(weights.sum(), 1, atol=0.01):
            raise ModelError(f"The attention of patient {patient} does not sum to one. Apply the softmax first.")
        patients.append(attend(patient, bag, weights))
    profile = concept_profile(list(concepts), joined(patients).concept_scores(directions), predicted, folds, seed)
    return sorted(profile, key=favourable_first)
