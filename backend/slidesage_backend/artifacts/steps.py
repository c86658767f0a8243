"""Each kind of job: what it is given, which queue it waits in, and the key of what it makes."""

import hashlib
import json
import uuid
from functools import cached_property
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.main import IncEx

from slidesage.encoders.precision import Precision
from slidesage.features import embedding
from slidesage.features.importing.layout import Layout
from slidesage.features.store import FeatureSpace
from slidesage.mil import protocol
from slidesage.mil.cards import Meaning
from slidesage.mil.protocol import Setting
from slidesage.outcomes.targets import Observed
from slidesage.slides import tissue
from slidesage.slides.patches import PatchSize

Queue = Literal["heavy", "checks", "concepts"]
"""Separate, so that neither an hour of embedding nor a batch of uploads delays someone who is waiting."""


class Step(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: ClassVar[str]
    queue: ClassVar[Queue] = "heavy"
    version: ClassVar[object] = 1
    """Raise it when the same inputs would give another result."""
    whereabouts: ClassVar[IncEx] = set[str]()
    """Fields that say where an input is, not what it is. They stay out of the key."""

    @cached_property
    def key(self) -> str:
        identity = json.dumps([self.version, self.model_dump(mode="json", exclude=self.whereabouts)], sort_keys=True)
        return f"{self.kind}-{hashlib.sha256(identity.encode()).hexdigest()[:32]}"

    @property
    def inputs(self) -> list[str]:
        """The keys of the artifacts that must exist first."""
        return []


class FileState(BaseModel):
    """A file as it was when it was registered."""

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
    kind, version = "survey", tissue.VERSION
    queue: ClassVar[Queue] = "checks"

    request: uuid.UUID
    """Each request looks again: a file that could not be read may be back."""
    files: list[FileState]
    typed_mpp: float | None
    if_unstated_mpp: float | None
    settings: tissue.TissueSettings = tissue.USUAL
    sha256: str | None = None
    """Where these very files were read before."""


class SurveyWithHest(SurveySlide):
    kind, queue = "hest-survey", "heavy"


class RelinkSlide(Step):
    kind, queue = "relink", "checks"

    request: uuid.UUID
    sha256: str
    candidates: list[list[FileState]]
    """The likeliest first."""


class ImportFeatures(Step):
    kind, queue = "imported", "checks"

    request: uuid.UUID
    file: FileState
    layout: Layout


class ImportModel(Step):
    kind, queue = "frozen", "concepts"

    request: uuid.UUID
    path: str


class ForCohort(BaseModel):
    """What an encoder is about to embed."""

    model_config = ConfigDict(frozen=True)

    cohort_id: uuid.UUID
    patch: PatchSize
    as_trained: Precision | None = None
    """Of the features that a frozen model was trained on."""


class PrepareEncoder(Step):
    kind = "encoder"
    whereabouts: ClassVar = {"fast_for"}

    request: uuid.UUID
    encoder: str
    fast_for: ForCohort | None = None
    """Where a precision is to be chosen. Without it, the arithmetic is exact."""


class InstallEncoder(PrepareEncoder):
    kind = "installation"

    started_by: uuid.UUID | None = None


class EmbedSlide(Step):
    kind, version = "features", embedding.VERSION
    whereabouts: ClassVar = {"encoder", "survey", "files", "name"}

    slide_sha256: str
    slide_mpp: float
    segmenter: str
    space: FeatureSpace
    sample: int | None
    """The most patches, in a first look."""
    owner: uuid.UUID | None = Field(None, exclude_if=lambda owner: owner is None)
    """Where it is set, nobody else shares these features, and so nobody learns that the slide is here."""
    encoder: str
    survey: str
    files: list[FileState]
    name: str

    @property
    def inputs(self) -> list[str]:
        return [self.survey]

    @property
    def whole_key(self) -> str:
        """Shared by all samples of this slide in this space."""
        return EmbedSlide.model_validate(self.model_dump() | {"sample": None}).key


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
    dimensions: int
    encoder: str
    cohort_id: uuid.UUID


class FindProjection(Step):
    kind, queue = "projection", "concepts"
    whereabouts: ClassVar = {"encoder"}

    weights_sha256: str
    dimensions: int
    imported: dict[str, str]
    """The names of features from elsewhere, by key. They may be projected already."""
    encoder: str

    @property
    def inputs(self) -> list[str]:
        return list(self.imported)


class OnBags(Step):
    bags: list[list[str]]
    """For each patient, the features of each slide."""

    @property
    def inputs(self) -> list[str]:
        return [key for bag in self.bags for key in bag]


class TrainModel(OnBags):
    kind: ClassVar[str] = "model"
    version = protocol.VERSION

    observed: list[Observed]
    settings: list[Setting]
    seed: int
    patches_per_step: int | None = Field(None, exclude_if=lambda count: count is None)
    exact: bool = Field(False, exclude_if=lambda exact: not exact)
    """At their defaults, these two stay out of the key."""
    sites: list[str]
    """Each patient's, where folds keep them apart."""
    prompts: str | None
    """The terms that a text-only model sees its patches through."""
    projection: str | None
    repeat: uuid.UUID | None
    """It changes the key alone, so that the work is really done again."""

    @property
    def inputs(self) -> list[str]:
        return [*super().inputs, *filter(None, [self.prompts, self.projection])]


class TrainOnShuffled(TrainModel):
    """A model's setting again, on outcomes that are shuffled within sites."""

    kind = "chance"

    model: str
    shuffle: int

    @property
    def inputs(self) -> list[str]:
        return [self.model, *super().inputs]


class PredictHeldOut(OnBags):
    kind = "predictions"

    model: str

    @property
    def inputs(self) -> list[str]:
        return [self.model, *super().inputs]


class ApplyModel(PredictHeldOut):
    kind = "application"

    meaning: Meaning
    names: list[tuple[str, list[str]]]
    """Of each patient and their slides, by which predictions from files are found."""
    repeat: uuid.UUID | None


class GatherAttended(OnBags):
    kind = "attended"

    predictions: str
    concept_bags: list[list[str]]
    """The same as `bags`, unless a second encoder scores the concepts."""
    slide_mpp: list[list[float | None]]
    projection: str | None

    @property
    def inputs(self) -> list[str]:
        scored = (key for bag in self.concept_bags for key in bag)
        return [self.predictions, *super().inputs, *scored, *filter(None, [self.projection])]


class IndexPatches(OnBags):
    """For finding similar patches. It knows nothing of a model, so analyses of the same patients share it."""

    kind = "index"

    projection: str | None

    @property
    def inputs(self) -> list[str]:
        return [*super().inputs, *filter(None, [self.projection])]


class View(BaseModel):
    """Where the patches that concepts are scored on can be seen. Without files, they cannot."""

    features: str
    slide_mpp: float | None
    slide_sha256: str | None = None
    files: list[FileState]


class ExplainModel(Step):
    kind = "profile"
    whereabouts: ClassVar = {"views": {"__all__": {"__all__": {"files"}}}}

    predictions: str
    attended: str
    terms: str | None
    artefacts: str | None
    examples: str | None
    names: list[str]
    """Of the terms, then of the concepts from examples."""
    observed: list[Observed]
    classes: list[str]
    explained_class: str | None
    was_in_training: list[bool]
    scores_are_percentiles: bool
    by_chance: list[str]
    """The models that were trained on shuffled outcomes."""
    views: list[list[View]]
    """Of each slide of each patient."""
    seed: int

    @property
    def inputs(self) -> list[str]:
        return [
            self.predictions,
            self.attended,
            *filter(None, [self.terms, self.artefacts, self.examples]),
            *self.by_chance,
        ]


class Scorer(BaseModel):
    """One encoder's side of a comparison."""

    terms: str
    positions: list[int]
    """Of the terms that both have."""
    projection: str | None
    features: list[str]
    """Of the slides that both have."""


class CompareEncoders(Step):
    kind = "agreement"

    scorers: tuple[Scorer, Scorer]
    slide_mpp: list[float]

    @property
    def inputs(self) -> list[str]:
        return [key for one in self.scorers for key in (one.terms, one.projection, *one.features) if key]
