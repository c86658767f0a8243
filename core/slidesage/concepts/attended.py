"""What a model attends to in each patient, kept so that any concept can be scored with no feature file opened."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slidesage.arrays import Flags, Floats, Integers, unit
from slidesage.concepts.directions import Background

_ATTENDED_SHARE = 0.1
_MOST_ATTENDED = 64
_MOST_SAMPLED = 64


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
    sample: Floats
    """[sampled patches, dimensions], of length one: patches from all over each patient, whatever their attention."""

    @cached_property
    def background(self) -> Background:
        """The cohort's tissue."""
        return Background.of(self.uniform.mean(axis=0), self.sample)

    def concept_scores(self, directions: Floats) -> Floats:
        """S_j = Σ_i a_i cos(x_i, t_j) = (Σ_i a_i x̂_i) · t̂_j, as [patients, concepts]."""
        return self.weighted @ directions.T

    def examples(self, direction: Floats, count: int, showable: Flags | None = None) -> list[tuple[int, int, float]]:
        """Patient, patch and score of the attended patches that score highest, each from another patient."""
        scores = self.top_vectors.astype(np.float32) @ direction
        best_first = np.argsort(-scores, kind="stable")
        if showable is not None:
            best_first = best_first[showable[self.top_patient[best_first]]]
        _, firsts = np.unique(self.top_patient[best_first], return_index=True)
        chosen = best_first[np.sort(firsts)[:count]]
        return [(int(self.top_patient[row]), int(self.top_patch[row]), float(scores[row])) for row in chosen]


def attend(patient: int, features: Floats, attention: Floats) -> Attended:
    """One patient, from features [patches, dimensions] and attention [patches] that sums to one."""
    vectors = unit(features)
    top = np.argsort(-attention, kind="stable")[: min(_MOST_ATTENDED, math.ceil(_ATTENDED_SHARE * len(attention)))]
    return Attended(
        weighted=(attention @ vectors)[None],
        uniform=vectors.mean(axis=0)[None],
        top_patient=np.full(len(top), patient),
        top_patch=top,
        top_vectors=vectors[top].astype(np.float16),
        sample=vectors[:: math.ceil(len(vectors) / _MOST_SAMPLED)].astype(np.float16),
    )


def joined(patients: Sequence[Attended]) -> Attended:
    return Attended(**{field: np.concatenate([vars(one)[field] for one in patients]) for field in vars(patients[0])})
