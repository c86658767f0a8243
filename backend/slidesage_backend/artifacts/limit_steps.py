"""The jobs that limit an analysis. Each `Keep` makes a feature file that refers to another's rows."""

from typing import ClassVar

from pydantic import BaseModel

from slidesage.features.limiting import Threshold
from slidesage_backend.analyses.sources import Scan
from slidesage_backend.artifacts.steps import OnBags, Step
from slidesage_backend.regions.limits import SlideLimit
from slidesage_backend.tries.tables import Spot

SAMPLE_SCORES = "sample-scores.npy"


class Keep(Step):
    """A slide of which nothing is kept is rejected."""

    features: str
    slide_mpp: float | None


class KeepInAreas(Keep):
    kind = "kept-in-areas"
    whereabouts: ClassVar = {"scan"}

    areas: SlideLimit
    scan: Scan | None

    @property
    def inputs(self) -> list[str]:
        return [self.features, *self.areas.reads]


class KeepByScore(Keep):
    kind = "kept-by-score"

    scored: str
    """The same as `features`, unless a second encoder scores the concepts."""
    direction: str
    projection: str | None
    threshold: Threshold

    @property
    def inputs(self) -> list[str]:
        return [self.features, self.scored, self.direction, *filter(None, [self.projection])]


class KeepUnder(Keep):
    """A second encoder's patches, where the model's were kept."""

    kind = "kept-under"

    kept: str

    @property
    def inputs(self) -> list[str]:
        return [self.features, self.kept]


class Mark(BaseModel):
    features: str
    slide_mpp: float
    spot: Spot


class FindDirection(OnBags):
    """Of the concept that limits, with a sample of the tissue that it is applied to. It is given no outcome."""

    kind = "limit-direction"

    term: str | None
    examples: str | None
    marked: list[Mark]
    marked_against: list[Mark]
    projection: str | None

    @property
    def inputs(self) -> list[str]:
        marked = (mark.features for mark in (*self.marked, *self.marked_against))
        return [*super().inputs, *marked, *filter(None, [self.term, self.examples, self.projection])]
