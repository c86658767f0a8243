"""The kinds of job from outlines to fusion, and the files that they leave."""

import uuid
from typing import ClassVar

from pydantic import BaseModel, Field

from slidesage.morphometry.compartments import Thresholds
from slidesage.morphometry.correlation import Cutoffs
from slidesage.outcomes.targets import Observed
from slidesage.segmentation import cards
from slidesage_backend.artifacts.steps import FileState, Step
from slidesage_backend.regions.frozen import FrozenCorrections

DRAWING = "drawing.bin"
OUTLINES = "outlines.geojson"
PACKED = "outlines.bin"
SAMPLES = "samples.geojson"
SEGMENTER = "segmenter.safetensors"
OBJECTS = "objects.npz"
TABLE = "slides.npz"
SLIDES_CSV = "slides.csv"
OBJECTS_CSV = "objects.csv"
POOLED = "pooled.npz"
COMPARISON = "comparison.json"


class ReadOutlines(Step):
    kind, queue = "drawing", "checks"

    request: uuid.UUID
    file: FileState
    name: str


class OnSlide(Step):
    """Where the slide or its outlines are at fault, the artifact holds only a `problem`."""

    whereabouts: ClassVar = {"survey", "files", "name"}

    slide_sha256: str
    slide_mpp: float
    survey: str
    files: list[FileState]
    name: str


class Drawn(BaseModel):
    name: str
    drawing: str
    scale: float


class FitOutlines(OnSlide):
    kind, queue = "outlines", "checks"

    drawn: list[Drawn]
    classes: dict[str, str | None]
    """Of each layer in the cohort."""

    @property
    def inputs(self) -> list[str]:
        return [self.survey, *(file.drawing for file in self.drawn)]


class FindOutlines(OnSlide):
    kind, version = "predicted-outlines", cards.VERSION

    tissue: str
    """What made the mask."""
    segmenter: str
    given: str | None
    """Outlines to keep, and to add to."""
    owner: uuid.UUID | None = Field(None, exclude_if=lambda owner: owner is None)
    """As for `EmbedSlide`."""

    @property
    def inputs(self) -> list[str]:
        return [self.survey, self.segmenter, *filter(None, [self.given])]


class CorrectOutlines(OnSlide):
    """Apart from the finding, so that a correction never makes the segmenter run again."""

    kind, queue = "corrected-outlines", "checks"

    outlines: str | None
    """None where all that there is was drawn in the viewer."""
    classes: list[str]
    """Those that count as looked for, beside the ones of `outlines`."""
    corrections: FrozenCorrections

    @property
    def inputs(self) -> list[str]:
        return list(filter(None, [self.outlines]))


class TrainSegmenter(Step):
    kind = "segmenter"

    request: uuid.UUID
    slides: list[FitOutlines]
    """One without files has only its corrections, and no artifact."""
    corrections: dict[str, FrozenCorrections] = Field(default_factory=dict)
    patients: dict[str, str]
    """Both by slide, for those that have any."""
    settings: cards.Settings

    @property
    def inputs(self) -> list[str]:
        return [slide.key for slide in self.slides if slide.drawn]


class ImportSegmenter(Step):
    kind, queue = "imported-segmenter", "concepts"

    request: uuid.UUID
    file: FileState


class MeasureSlide(OnSlide):
    kind = "objects"

    outlines: str
    definition: str
    definition_version: int
    thresholds: Thresholds

    @property
    def inputs(self) -> list[str]:
        return [self.outlines]


class TabulateSlides(Step):
    kind, version = "handcrafted", 2

    objects: dict[str, str]
    """By slide."""
    statistic: str
    why_none: str
    """Where no slide is left, an example of what was wrong."""

    @property
    def inputs(self) -> list[str]:
        return list(self.objects.values())


class ImportHandcrafted(Step):
    kind, queue = "imported-handcrafted", "checks"

    request: uuid.UUID
    paths: dict[str, str]
    """By the user's name for each file."""
    statistic: str


class PrepareSlideEncoder(Step):
    kind = "slide-encoder"

    request: uuid.UUID


class EncodeSlide(Step):
    kind = "in-context"
    whereabouts: ClassVar = {"name"}

    features: str
    slide_mpp: float | None
    weights_sha256: str
    name: str

    @property
    def inputs(self) -> list[str]:
        return [self.features]


class OnPatients(Step):
    table: str
    rows: list[list[str]]
    """For each patient, their rows of the table."""
    without: list[str]
    """Columns of the table that hold the outcome."""
    seed: int


class PoolTiles(OnPatients):
    kind = "pooled"

    bags: list[list[str]]

    @property
    def inputs(self) -> list[str]:
        return [self.table, *(key for bag in self.bags for key in bag)]


class CompareFeatures(OnPatients):
    kind = "comparison"

    pooled: dict[str, str]
    """By the embedding's title."""
    observed: list[Observed]
    horizon: float | None
    positive_labels: list[str]
    cutoffs: Cutoffs

    @property
    def inputs(self) -> list[str]:
        return [self.table, *self.pooled.values()]
