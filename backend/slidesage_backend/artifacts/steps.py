"""Each kind of job: what it is given, which queue it waits in, and the key of what it makes."""

import hashlib
import json
import uuid
from functools import cached_property
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

from slidesage.features import embedding
from slidesage.features.store import FeatureSpace
from slidesage.mil import protocol
from slidesage.mil.protocol import Setting
from slidesage.slides import tissue

Queue = Literal["heavy", "checks", "concepts"]
"""Separate, so that neither an hour of embedding nor a batch of uploads delays someone who is waiting."""


class Step(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: ClassVar[str]
    queue: ClassVar[Queue] = "heavy"
    version: ClassVar[object] = 1
    """Raise it when the same inputs would give another result."""
    whereabouts: ClassVar[set[str]] = set()
    """Fields that say where an input is, not what it is. They stay out of the key."""

    @cached_property
    def key(self) -> str:
        identity = json.dumps([self.version, self.model_dump(mode="json", exclude=self.whereabouts)], sort_keys=True)
        return f"{self.kind}-{hashlib.sha256(identity.encode()).hexdigest()[:32]}"

    @property
    def inputs(self) -> list[str]:
        """The keys of the artifacts that must exist first."""
        return []


class SlideFileState(BaseModel):
    """A slide's file as it was when it was registered."""

    model_config = ConfigDict(frozen=True, from_attributes=True)

    path: str
    size_bytes: int
    modified_ns: int


class SimulateCohort(Step):
    kind, queue = "simulation", "checks"

    user_id: uuid.UUID
    patients: int
    seed: int
    tiles: str | None


class SurveySlide(Step):
    kind, queue, version = "survey", "checks", tissue.VERSION

    request: uuid.UUID
    """Each request looks again: a file that could not be read may be back."""
    files: list[SlideFileState]
    typed_mpp: float | None
    if_unstated_mpp: float | None


class PrepareEncoder(Step):
    kind = "encoder"

    request: uuid.UUID
    encoder: str


class EmbedSlide(Step):
    kind, version = "features", (embedding.VERSION, tissue.VERSION)
    whereabouts: ClassVar = {"encoder", "survey", "files", "name"}

    slide_sha256: str
    slide_mpp: float
    space: FeatureSpace
    encoder: str
    survey: str
    files: list[SlideFileState]
    name: str

    @property
    def inputs(self) -> list[str]:
        return [self.survey]


class ReadTerms(Step):
    kind, queue = "terms", "concepts"
    whereabouts: ClassVar = {"encoder"}

    terms: list[str]
    templates: list[str]
    weights_sha256: str
    encoder: str


class EmbedExamples(Step):
    kind = "examples"
    whereabouts: ClassVar = {"encoder", "cohort_id"}

    images: list[list[str]]
    """For each concept, the hashes by which its images are named."""
    space: FeatureSpace
    encoder: str
    cohort_id: uuid.UUID


class TrainModel(Step):
    kind, version = "model", protocol.VERSION

    bags: list[list[str]]
    """For each patient, the features of each slide."""
    time: list[float]
    event: list[bool]
    settings: list[Setting]
    seed: int

    @property
    def inputs(self) -> list[str]:
        return [key for bag in self.bags for key in bag]


class PredictHeldOut(Step):
    kind = "predictions"

    model: str
    bags: list[list[str]]

    @property
    def inputs(self) -> list[str]:
        return [self.model]


class ExplainModel(Step):
    kind = "profile"
    whereabouts: ClassVar = {"files"}

    predictions: str
    bags: list[list[str]]
    time: list[float]
    event: list[bool]
    terms: str | None
    examples: str | None
    names: list[str]
    """Of the terms, then of the concepts from examples."""
    seed: int
    files: list[list[list[SlideFileState]]]
    """Of each slide of each patient."""

    @property
    def inputs(self) -> list[str]:
        return [key for key in (self.predictions, self.terms, self.examples) if key]
