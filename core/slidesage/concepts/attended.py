"""What a model attends to in each patient, kept so that any concept can be scored with no feature file opened."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from slidesage.arrays import Flags, Floats, Integers, lengths, unit
from slidesage.concepts.directions import Background

_ATTENDED_SHARE = 0.1
_MOST_KEPT = 64
_ROWS_AT_ONCE = 2048


class Found(NamedTuple):
    patient: int
    row: int
    """In that patient's bag."""
    score: float


@dataclass(frozen=True)
class Patches:
    """Some of each patient's patches."""

    patient: Integers
    row: Integers
    vectors: Floats
    """Of length one, in float16."""

    def opened(self) -> Floats:
        """The vectors, for one use."""
        return self.vectors

    def scores(self, directions: Floats) -> Floats:
        """For a direction [dimensions], or several [dimensions, directions]."""
        blocks = (self.opened()[start : start + _ROWS_AT_ONCE] for start in range(0, len(self.vectors), _ROWS_AT_ONCE))
        # Adding nothing, to widen them: OpenCV does that many times as fast as NumPy.
        return np.concatenate([cv2.add(block, (0, 0, 0, 0), dtype=cv2.CV_32F) @ directions for block in blocks])

    def best(self, direction: Floats, count: int, among: Flags, of_a_patient: int = 1) -> list[Found]:
        """Those that score highest. `among` has a flag for each patch."""
        scores, eligible = self.scores(direction), np.flatnonzero(among)
        chosen = eligible[best_of(scores[eligible], self.patient[eligible], count, of_a_patient)]
        return [Found(int(self.patient[patch]), int(self.row[patch]), float(scores[patch])) for patch in chosen]


@dataclass(frozen=True)
class _Saved(Patches):
    file: Path

    def opened(self) -> Floats:
        """Mapped anew, since what is read through a lasting map stays in the server's memory."""
        return np.asarray(np.load(self.file, "r"))


def best_of(scores: Floats, patient: Integers, count: int, of_a_patient: int) -> Integers:
    """The positions of the highest scores, best first, with no more than so many of one patient."""
    taken = Counter[int]()

    def has_room(patch: int) -> bool:
        taken[patient[patch]] += 1
        return taken[patient[patch]] <= of_a_patient

    return np.fromiter(islice(filter(has_room, np.argsort(-scores, kind="stable")), count), int)


@dataclass(frozen=True)
class Attended:
    weighted: Floats
    """[patients, dimensions]: Σ_i a_i x̂_i. It is shorter than one, and stays so."""
    uniform: Floats
    """[patients, dimensions]: the same with equal weights."""
    top: Patches
    """The most attended."""
    sample: Patches
    """From all over each patient, whatever their attention."""

    @cached_property
    def background(self) -> Background:
        """The cohort's tissue."""
        return Background.of(self.uniform.mean(axis=0), self.sample.opened())

    def concept_scores(self, directions: Floats) -> Floats:
        """S_j = Σ_i a_i cos(x_i, t_j) = (Σ_i a_i x̂_i) · t̂_j, as [patients, concepts]."""
        return self.weighted @ directions.T

    def save(self, folder: Path) -> None:
        np.save(folder / "patients.npy", [self.weighted, self.uniform])
        for part, patches in {"top": self.top, "sample": self.sample}.items():
            for field in fields(Patches):
                np.save(folder / f"{part}-{field.name}.npy", vars(patches)[field.name])

    @classmethod
    def load(cls, folder: Path) -> "Attended":
        """The patches stay on the disk until they are read."""

        def patches(part: str) -> Patches:
            files = [folder / f"{part}-{field.name}.npy" for field in fields(Patches)]
            patient, row, vectors = (np.asarray(np.load(file, "r")) for file in files)
            return _Saved(patient, row, vectors, files[-1])

        weighted, uniform = np.load(folder / "patients.npy")
        return cls(weighted, uniform, patches("top"), patches("sample"))


def attend(patient: int, features: Floats, attention: Floats) -> Attended:
    """One patient, from features [patches, dimensions] and attention [patches] that sums to one."""

    def patches(rows: Integers) -> Patches:
        return Patches(np.full(len(rows), patient), rows, unit(features[rows]).astype(np.float16))

    top = np.argsort(-attention, kind="stable")[: min(_MOST_KEPT, math.ceil(_ATTENDED_SHARE * len(attention)))]
    sample = np.arange(0, len(features), math.ceil(len(features) / _MOST_KEPT))
    # The weights are divided by the lengths, so that no second bag, of unit vectors, has to be made.
    weights = np.stack([attention, np.full_like(attention, 1 / len(attention))]) / lengths(features)
    weighted, uniform = weights.astype(features.dtype) @ features
    return Attended(weighted[None], uniform[None], patches(top), patches(sample))


def joined(patients: Sequence[Attended]) -> Attended:
    def patches(parts: list[Patches]) -> Patches:
        return Patches(*(np.concatenate([vars(part)[field.name] for part in parts]) for field in fields(Patches)))

    return Attended(
        np.concatenate([one.weighted for one in patients]),
        np.concatenate([one.uniform for one in patients]),
        patches([one.top for one in patients]),
        patches([one.sample for one in patients]),
    )
