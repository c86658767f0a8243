"""What a user chooses for an analysis."""

import uuid
from typing import Annotated

from pydantic import AfterValidator, Field

from slidesage.concepts.dictionary import TEMPLATES, TERMS, tidy_templates, tidy_terms
from slidesage.encoders.catalogue import DEFAULT_ENCODER, EncoderSpec
from slidesage.slides.patches import PatchSize
from slidesage.slides.scale import mpp_at
from slidesage_backend.limits.settings import Limit
from slidesage_backend.schema import Input, Name


class PatientFilter(Input):
    """Keep the patients who have one of these values in this column of the outcome table."""

    column: str
    values: list[str] = Field(min_length=1)


class SlideLeftOut(Input):
    slide_id: uuid.UUID
    """Or the id of a feature file."""
    reason: Name


class Repeat(Input):
    of: uuid.UUID
    """The analysis that is run again."""
    run: uuid.UUID
    """Random, so that no earlier training can be reused."""


class AnalysisSettings(Input):
    encoder: str = Field(DEFAULT_ENCODER, pattern=r"^[^\x00-\x1f]+$")
    """A name from `/encoders`."""
    patch_px: int | None = Field(None, ge=32, le=2048)
    """Null for the encoder's own."""
    magnification: float | None = Field(None, ge=1, le=100)
    """Null for the encoder's own."""
    first_look: int | None = Field(None, ge=8)
    """Embed only this many patches of each slide. Setting it to null later embeds only the rest."""
    exact: bool = False
    """Embed and train in float32, instead of the fastest arithmetic that is faithful to it."""
    features: uuid.UUID | None = None
    """An imported feature set, in place of the five settings above."""
    model: uuid.UUID | None = None
    """A frozen model to apply and explain, in place of training one."""
    same_ids_as_training: bool = True
    """Whether an id that a frozen model was trained on means the same patient here. The same file always does."""
    concept_encoder: Name | None = None
    """A second encoder, in whose space the concepts are scored."""
    terms: Annotated[list[Name], AfterValidator(tidy_terms)] = Field(default=list(TERMS))
    """Used where the encoder reads text."""
    templates: Annotated[list[Name], AfterValidator(tidy_templates)] = Field(default=list(TEMPLATES))
    example_concepts: list[uuid.UUID] = Field(default=[])
    patients: list[PatientFilter] = Field(default=[])
    slides_left_out: list[SlideLeftOut] = Field(default=[])
    limit: Limit = Limit()
    """Which patches are used. Nothing is embedded again for it."""
    one_slide_each: bool = False
    """Draw one slide for each patient, as the paper does, instead of pooling them."""
    quick: bool = False
    """Train one setting instead of nine."""
    gated: bool = False
    """Gated attention."""
    patches_per_step: int | None = Field(None, ge=8)
    """Train each step on a fresh sample of this many of a patient's patches. Validation and prediction use them all."""
    text_only: bool = False
    """The model sees only each patch's similarity to each term in each template."""
    sites_apart: Name | None = None
    """A column of the outcome table. Patients who share a value in it share a fold."""
    repeat: Repeat | None = None
    """Set by running an analysis again."""
    explained_class: str | None = None
    """Whose probability the concepts are set against. Null for the last class."""
    seed: int = Field(0, ge=0, lt=2**31)

    def patch(self, encoder: EncoderSpec) -> PatchSize:
        mpp = mpp_at(self.magnification) if self.magnification else encoder.patch.mpp
        return PatchSize(self.patch_px or encoder.patch.side_px, mpp)
