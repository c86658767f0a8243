"""An analysis's inputs, frozen when it starts. What the user changes afterwards does not disturb it."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from slidesage.encoders.precision import EXACT, Precision
from slidesage.errors import CohortError, ConceptError, EncoderError
from slidesage.features.store import FeatureSpace, feature_space
from slidesage.findings import InputFile
from slidesage.mil.protocol import GRID, QUICK, Setting, assign_folds
from slidesage.outcomes.mapping import TimeUnit
from slidesage.outcomes.roster import Roster
from slidesage.outcomes.targets import Labels, as_target
from slidesage.wording import listed
from slidesage_backend.analyses.frozen import FrozenModel
from slidesage_backend.analyses.notes import selection_notes
from slidesage_backend.analyses.selection import Embedder, Selection
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.analyses.sources import Source
from slidesage_backend.artifacts.steps import EmbedExamples, EmbedSlide, ReadTerms, View
from slidesage_backend.regions.limits import SlideLimit


@dataclass(frozen=True)
class Loaded:
    """What is known of an encoder only once a worker has loaded it."""

    weights_sha256: str = ""
    precision: Precision = EXACT


class Embedding(BaseModel):
    encoder: str
    space: FeatureSpace
    sample: int | None
    owner: uuid.UUID | None = Field(None, exclude_if=lambda owner: owner is None)

    def of(self, source: Source) -> EmbedSlide:
        if (scan := source.scan) is None:
            raise ValueError("features cannot be made without a slide")
        what = {"slide_sha256": scan.sha256, "slide_mpp": scan.mpp, "segmenter": scan.segmenter}
        where = {"survey": scan.survey, "files": scan.files, "name": source.name}
        return EmbedSlide.model_validate(dict(self) | what | where | {"owner": scan.features_of or self.owner})


class Concepts(BaseModel):
    encoder: str
    space: FeatureSpace
    dimensions: int
    """Of the stored features that are scored."""
    needs_projection: bool
    terms: list[str]
    templates: list[str]
    """Empty where the encoder does not read text."""
    dictionary: str | None
    uncurated: str | None
    examples: dict[str, list[str]]

    def reading(self, terms: Sequence[str]) -> ReadTerms | None:
        if not (terms and self.templates):
            return None
        weights = self.space.weights_sha256
        return ReadTerms(terms=list(terms), templates=self.templates, encoder=self.encoder, weights_sha256=weights)

    def embedding(self, images: Sequence[list[str]], cohort_id: uuid.UUID) -> EmbedExamples | None:
        of = {"space": self.space, "dimensions": self.dimensions, "encoder": self.encoder}
        return EmbedExamples(images=list(images), cohort_id=cohort_id, **of) if images else None


class Recipe(BaseModel):
    cohort_id: uuid.UUID
    settings: AnalysisSettings
    roster: Roster
    sources: dict[str, Source]
    sites: dict[str, str]
    time_unit: TimeUnit | None
    table: InputFile | None
    space: FeatureSpace
    """Of the features that the model reads."""
    predictor: Embedding | None
    scorer: Embedding | None
    concepts: Concepts | None
    model: FrozenModel | None
    classes: list[str]
    notes: list[str]
    areas: dict[str, SlideLimit] = {}
    """By source, for those that areas limit."""

    @property
    def grid(self) -> list[Setting]:
        return [replace(setting, gated=self.settings.gated) for setting in (QUICK if self.settings.quick else GRID)]

    @property
    def loaded(self) -> dict[str, Loaded]:
        """By encoder."""
        used = (one for one in (self.predictor, self.scorer, self.concepts) if one)
        return {one.encoder: Loaded(one.space.weights_sha256, one.space.precision) for one in used}

    def limit_vectors(self) -> ReadTerms | EmbedExamples | None:
        """Of the concept that limits it, alone, so that a change to the others trains no model again."""
        concept, concepts = self.settings.limit.concept, self.concepts
        if concept is None or concepts is None or concept.source == "marks":
            return None
        if concept.source == "text":
            return concepts.reading([concept.name])
        images = concepts.examples.get(f"{concept.name} (examples)") or concepts.examples.get(concept.name)
        return concepts.embedding([images] if images else [], self.cohort_id)


class Limited(BaseModel):
    """What a limit started from. The keys are by source, with those of the slides that it left out."""

    whole: dict[str, str]
    whole_scored: dict[str, str]
    direction: str | None


class Kept(BaseModel):
    limited_to: str
    """`patches that …`."""
    patches_kept: int
    patches: int
    """Of the slides that were analysed."""


class Result(BaseModel):
    """Where a finished analysis's artifacts are."""

    recipe: Recipe
    """Its roster is less the slides that turned out to be unusable."""
    features: dict[str, str]
    concept_features: dict[str, str]
    projection: str | None
    trained: str | None
    predictions: str
    attended: str
    profile: str
    keys: list[str]
    limited: Limited | None = None
    """Where it is, `features` and `concept_features` hold only the patches that were kept."""
    kept: Kept | None = None


def embedding(selection: Selection, embedder: Embedder, loaded: Mapping[str, Loaded]) -> Embedding:
    found = loaded.get(embedder.spec.name, Loaded())
    precision = EXACT if selection.settings.exact else found.precision
    space = feature_space(embedder.spec, found.weights_sha256, embedder.patch, precision)
    sample = selection.settings.first_look if selection.predictor else None
    return Embedding(encoder=embedder.spec.name, space=space, sample=sample, owner=selection.features_of)


def freeze(cohort_id: uuid.UUID, selection: Selection, loaded: Mapping[str, Loaded]) -> Recipe:
    """Raises for whatever can be seen to fail. Before the encoders are loaded, `loaded` is empty."""
    predictor, scorer = (
        embedding(selection, e, loaded) if e else None for e in (selection.predictor, selection.scorer)
    )
    space, dimensions = _read_by_the_model(selection, predictor)
    if selection.model and dimensions:
        selection.model.check_features(space, dimensions)
    if selection.model and (selection.settings.limit.concept or selection.areas):
        selection.model.check_limitable()
    recipe = Recipe(
        cohort_id=cohort_id,
        settings=selection.settings,
        roster=selection.roster,
        sources=selection.sources,
        sites=selection.sites,
        time_unit=selection.time_unit,
        table=selection.table,
        space=space,
        predictor=predictor,
        scorer=scorer,
        concepts=_concepts(selection, scorer.space if scorer else space, dimensions, loaded),
        model=selection.model,
        classes=_classes(selection),
        notes=selection_notes(selection),
        areas=selection.areas,
    )
    _check_limit(recipe)
    return recipe


def _check_limit(recipe: Recipe) -> None:
    concept = recipe.settings.limit.concept
    if concept is None or concept.marks or recipe.limit_vectors():
        return
    if concept.source == "text":
        raise ConceptError(
            f"A limit by the term '{concept.name}' needs an encoder that reads text, and at least one concept. "
            "Choose those, or limit by examples."
        )
    raise ConceptError(f"The limit is by '{concept.name}', which is not among the example concepts. Include it there.")


def _read_by_the_model(selection: Selection, predictor: Embedding | None) -> tuple[FeatureSpace, int]:
    """The space and its width, which is zero while no feature file has been imported."""
    if predictor and selection.predictor:
        return predictor.space, selection.predictor.spec.dimensions
    if selection.imported:
        return selection.imported.space, selection.imported.dimensions
    return FeatureSpace("", "", "imported", 0, 0, in_text_space=False), 0


def views_of(recipe: Recipe, roster: Roster, features: Mapping[str, str]) -> list[list[View]]:
    """For each slide of each patient, where these features' patches can be seen."""

    def view(source: str) -> View:
        scan = recipe.sources[source].scan
        if scan is None:
            return View(features=features[source], slide_mpp=None, slide_sha256=None, files=[])
        return View(features=features[source], slide_mpp=scan.mpp, slide_sha256=scan.sha256, files=scan.files)

    return [[view(slide.id) for slide in member.slides] for member in roster.members]


def bags_of(roster: Roster, features: Mapping[str, str]) -> list[list[str]]:
    return [[features[slide.id] for slide in member.slides] for member in roster.members]


def sites_of(roster: Roster, sites: Mapping[str, str]) -> list[str]:
    return [sites[member.patient] for member in roster.members] if sites else []


def require_patients(roster: Roster) -> None:
    if not roster.members:
        why = (*roster.slides_left_out, *roster.patients_left_out)
        example = f" For example, '{why[0].name}': {why[0].reason}" if why else " Add slides."
        raise CohortError(f"No patient is left to analyse.{example}")


def _classes(selection: Selection) -> list[str]:
    require_patients(roster := selection.roster)
    if selection.model:
        classes = list(selection.model.meaning.classes)
    else:
        assign_folds(target := as_target(roster.observed), selection.settings.seed, sites_of(roster, selection.sites))
        classes = list(target.classes) if isinstance(target, Labels) else []
    if (explained := selection.settings.explained_class) not in (None, *classes):
        raise CohortError(f"There is no class '{explained}' to explain. The classes are: {listed(classes) or 'none'}.")
    return classes


def _concepts(
    selection: Selection, space: FeatureSpace, dimensions: int, loaded: Mapping[str, Loaded]
) -> Concepts | None:
    spec = selection.concept_encoder
    if spec is None or not (selection.terms or selection.examples):
        return None
    weights = loaded.get(spec.name, Loaded()).weights_sha256
    if weights and space.weights_sha256 not in ("", weights):
        raise EncoderError(f"The features were made with other weights than those of {spec.title} here. Install those.")
    patch = space.patch if space.patch_px else spec.patch
    return Concepts(
        encoder=spec.name,
        space=feature_space(spec, weights, patch, space.precision),
        dimensions=spec.dimensions if selection.scorer else dimensions,
        needs_projection=spec.needs_projection,
        terms=selection.terms,
        templates=selection.templates if spec.reads_text else [],
        dictionary=selection.dictionary.title if selection.dictionary else None,
        uncurated=selection.uncurated,
        examples=selection.examples,
    )
