"""What a user chooses for a fusion study."""

import uuid
from typing import Literal, Self

from pydantic import Field, model_validator

from slidesage.morphometry.correlation import Cutoffs
from slidesage_backend.schema import Input, Name


class EmbeddingChoice(Input):
    encoder: str | None = Field(None, pattern=r"^[^\x00-\x1f]+$")
    """A name from `/encoders`."""
    features: uuid.UUID | None = None
    """An imported feature set, in place of an encoder."""
    slide_encoder: bool = False
    """Prov-GigaPath's slide encoder on that encoder's tiles, in place of their mean."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.encoder is None) == (self.features is None):
            raise ValueError("give either an encoder or a feature set")
        return self


class PairCutoffs(Input):
    """Which pairs of a dimension and a feature pass, and how many dimensions are kept."""

    least_r: float = Field(Cutoffs.least_r, ge=0, le=1)
    most_p: float = Field(Cutoffs.most_p, ge=1e-12, le=1)
    top: int = Field(Cutoffs.top, ge=1, le=100_000)

    def as_cutoffs(self) -> Cutoffs:
        return Cutoffs(self.least_r, self.most_p, self.top)


class FusionSettings(Input):
    table: uuid.UUID | None = None
    """An imported table of handcrafted features. Null for those that were measured here."""
    embeddings: list[EmbeddingChoice] = Field(default=[], max_length=8)
    tiling: Literal["cohort", "paper"] = "cohort"
    """The tiles of the cohort's analyses, whose features are shared, or those at most 90% background by Otsu."""
    patch_px: int | None = Field(None, ge=32, le=2048)
    """Null for each encoder's own, as is the magnification."""
    magnification: float | None = Field(None, ge=1, le=100)
    first_look: int | None = Field(None, ge=8)
    """Embed only this many tiles of each slide."""
    exact: bool = False
    """Embed in float32, as for an analysis."""
    horizon: float | None = Field(None, gt=0)
    """For an outcome of times and events: predict whether the event happened by this time."""
    positive_labels: list[Name] = Field(default=[])
    """For an outcome of labels: predict whether it is one of these. Of two, by default that which reads as yes."""
    cutoffs: PairCutoffs = PairCutoffs()
    """For the fusion. The explanation can be read at any others without a new run."""
    seed: int = Field(0, ge=0, lt=2**31)
