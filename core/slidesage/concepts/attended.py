"""What a model attends to in each patient, kept so that any concept can be scored with no feature file opened."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats, Integers, unit

_ATTENDED_SHARE = 0.1
_MOST_ATTENDED = 64


@dataclass(frozen=True)
class Attended:
    weighted: Floats
    """[patients, dimensions]: Σ_i a_i x̂_i. It is shorter than one, and stays so."""
    uniform: Floats
    """[patients, dimensions]: the same with equal weights."""
    top_patient: Integers
    """[top patches]: whose each of the most attended patches is."""
    top_patch: Integers
    """[top patches]: its row in that patient's bag."""
    top_vectors: Floats
    """[top patches, dimensions], of length one."""

    @property
    def background(self) -> Floats:
        """The cohort's tissue, with every patient counting the same."""
        mean: Floats = self.uniform.mean(axis=0)
        return mean

    def concept_scores(self, directions: Floats) -> Floats:
        """S_j = Σ_i a_i cos(x_i, t_j) = (Σ_i a_i x̂_i) · t̂_j, as [patients, concepts]."""
        return self.weighted @ directions.T

    def examples(self, direction: Floats, count: int) -> list[tuple[int, int, float]]:
        """Patient, patch and score of the attended patches that score highest, each from another patient."""
        scores = self.top_vectors.astype(np.float32) @ direction
        best_first = np.argsort(-scores, kind="stable")
        _, firsts = np.unique(self.top_patient[best_first], return_index=True)
        chosen = best_first[np.sort(firsts)[:count]]
        return [(int(self.top_patient[row]), int(self.top_patch[row]), float(scores[row])) for row in chosen]


def attend(patient: int, features: Floats, attention: Floats) -> Attended:
    """One patient, from features [patches, dimensions] and attention [patches] that sums to one."""
    vectors = unit(features)
    top = np.argsort(-attention, kind="stable")[: min(_MOST_ATTENDED, math.ceil(_ATTENDED_SHARE * len(attention)))]
    owner = np.full(len(top), patient)
    return Attended(
        (attention @ vectors)[None], vectors.mean(axis=0)[None], owner, top, vectors[top].astype(np.float16)
    )


def joined(patients: Sequence[Attended]) -> Attended:
    return Attended(**{field: np.concatenate([vars(one)[field] for one in patients]) for field in vars(patients[0])})
