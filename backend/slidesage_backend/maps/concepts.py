"""All of an analysis's concepts at once, so that a slide's features are read only once for all its maps."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

import numpy as np
from fastapi import Depends

from slidesage.arrays import Floats, Integers
from slidesage.concepts.directions import patch_scores
from slidesage.concepts.maps import Usual, leading
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.caching import kept
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.results.access import Artifacts
from slidesage_backend.results.stored import Stored
from slidesage_backend.tries.answers import answers_of


@dataclass(frozen=True)
class Concepts:
    stored: Stored
    names: tuple[str, ...]
    vectors: bytes = field(repr=False)
    """Their directions, in float32. As bytes they can be part of a cache's key."""

    def column(self, name: str | None) -> int:
        if name not in self.names:
            raise NotFoundError("concept")
        return self.names.index(name)

    def direction(self, name: str) -> Floats:
        column = self.column(name)
        return self.directions[:, column]

    def scores(self, patient: int, slide: int) -> Floats:
        """[patches, concepts]."""
        return _scores(self, patient, slide)

    @cached_property
    def directions(self) -> Floats:
        """[dimensions, concepts]."""
        if not self.names:
            raise ConflictError("The analysis has no concepts. Try a term, or mark example patches.")
        return np.frombuffer(self.vectors, np.float32).reshape(len(self.names), -1).T

    @property
    def sample(self) -> Floats:
        """The scores of a sample of the cohort's tissue."""
        return _of_the_cohort(self)[0]

    @property
    def usual(self) -> Usual:
        return _of_the_cohort(self)[1]

    @property
    def commonest_first(self) -> Integers:
        return _of_the_cohort(self)[2]


def _concepts(stored: Artifacts, caller: Caller) -> Concepts:
    with caller.site.reading() as db:
        answers, _ = answers_of(db, db.get_one(Analysis, stored.analysis_id), stored)
    directions = stored.directions | {one.name: one.scored.direction for one in answers if one.scored}
    return Concepts(stored, tuple(directions), np.array(list(directions.values()), np.float32).tobytes())


AllConcepts = Annotated[Concepts, Depends(_concepts)]
"""Of the dictionary, tried since, and artefacts."""


@kept
def _of_the_cohort(concepts: Concepts) -> tuple[Floats, Usual, Integers]:
    sample = concepts.stored.attended.sample.scores(concepts.directions)
    leaders, _ = leading((usual := Usual.of(sample)).standardised(sample))
    return sample, usual, np.argsort(-np.bincount(leaders, minlength=len(concepts.names)), kind="stable")


@kept
def _scores(concepts: Concepts, patient: int, slide: int) -> Floats:
    stored = concepts.stored
    return patch_scores(stored.scored_features(patient, slide), concepts.directions, stored.projection)
