"""An analysis's inputs, frozen when it starts. What the user changes afterwards does not disturb it."""

import uuid

from pydantic import BaseModel

from slidesage.features.store import FeatureSpace, feature_space
from slidesage.mil.protocol import GRID, QUICK, Setting
from slidesage.outcomes.mapping import TimeUnit
from slidesage.outcomes.roster import Roster
from slidesage_backend.analyses.selection import Selection, concept_note
from slidesage_backend.artifacts.steps import EmbedSlide, SlideFileState
from slidesage_backend.slides.tables import Slide


class Source(BaseModel):
    """A slide that has passed its check."""

    name: str
    survey: str
    sha256: str
    mpp: float
    tissue_mm2: float
    files: list[SlideFileState]

    def embedding(self, encoder: str, space: FeatureSpace) -> EmbedSlide:
        where = {"encoder": encoder, "survey": self.survey, "files": self.files, "name": self.name}
        return EmbedSlide.model_validate({"slide_sha256": self.sha256, "slide_mpp": self.mpp, "space": space, **where})


class Recipe(BaseModel):
    cohort_id: uuid.UUID
    roster: Roster
    sources: dict[str, Source]
    time_unit: TimeUnit | None
    encoder: str
    space: FeatureSpace
    terms: list[str]
    templates: list[str]
    examples: dict[str, list[str]]
    concept_note: str | None
    settings: list[Setting]
    one_slide_each: bool
    seed: int


class Result(BaseModel):
    """Where a finished analysis's artifacts are."""

    recipe: Recipe
    """Its roster is less the slides that turned out to be unusable."""
    features: dict[str, str]
    model: str
    predictions: str
    profile: str
    keys: list[str]


def source_of(slide: Slide) -> Source:
    return Source.model_validate(
        vars(slide.survey) | {"name": slide.name, "survey": slide.survey_key, "files": slide.file_states}
    )


def freeze(cohort_id: uuid.UUID, selection: Selection, weights_sha256: str) -> Recipe:
    """No slide of the selection may still be being checked."""
    settings = selection.settings
    return Recipe(
        cohort_id=cohort_id,
        roster=selection.roster,
        sources={slide_id: source_of(slide) for slide_id, slide in selection.slides.items()},
        time_unit=selection.time_unit,
        encoder=selection.encoder.name,
        space=feature_space(selection.encoder, weights_sha256, selection.patch),
        terms=selection.terms,
        templates=settings.templates,
        examples=selection.examples,
        concept_note=concept_note(selection),
        settings=list(QUICK if settings.quick else GRID),
        one_slide_each=settings.one_slide_each,
        seed=settings.seed,
    )
