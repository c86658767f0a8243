"""Which patients, slides, encoders and concepts an analysis takes, as the cohort stands now."""

import uuid
from collections import defaultdict
from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from slidesage.concepts.dictionary import for_stain
from slidesage.concepts.named import Dictionary
from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.folders import find_encoder
from slidesage.errors import CohortError, ConceptError, TableError
from slidesage.findings import InputFile
from slidesage.outcomes.cells import as_code
from slidesage.outcomes.factors import cells_of, grouping, with_site
from slidesage.outcomes.mapping import ColumnMapping, Outcome, TimeUnit
from slidesage.outcomes.roster import Candidate, Roster, draw_up
from slidesage.outcomes.targets import Observed
from slidesage.slides.patches import PatchSize
from slidesage_backend.analyses.frozen import FrozenModel, frozen_model
from slidesage_backend.analyses.settings import AnalysisSettings, PatientFilter
from slidesage_backend.analyses.sources import Source, of_feature_file, of_slide
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import get_within
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.concepts.tables import Concept
from slidesage_backend.dictionaries.service import dictionary_with, uncurated_source
from slidesage_backend.features.service import ImportedSpace, files_of, shared_space
from slidesage_backend.features.tables import FeatureSet
from slidesage_backend.limits.areas import with_areas
from slidesage_backend.outcomes.service import mapping_of, outcomes_of, table_file
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.regions.limits import SlideLimit
from slidesage_backend.slides.service import slides_of


@dataclass(frozen=True)
class Embedder:
    spec: EncoderSpec
    patch: PatchSize


@dataclass(frozen=True)
class Selection:
    settings: AnalysisSettings
    predictor: Embedder | None
    """None where the model reads imported features."""
    imported: ImportedSpace | None
    scorer: Embedder | None
    """A second encoder, in whose space the concepts are scored."""
    concept_encoder: EncoderSpec | None
    model: FrozenModel | None
    roster: Roster
    sources: dict[str, Source]
    """Of the roster's slides that are through their check, by id."""
    terms: list[str]
    examples: dict[str, list[str]]
    templates: list[str]
    """For the cohort's stain."""
    dictionary: Dictionary | None
    """The named one that has these very terms and templates."""
    uncurated: str | None
    """The dictionary that most terms are from, where no pathologist has curated it."""
    sites: dict[str, str]
    """By patient, where folds keep them apart."""
    time_unit: TimeUnit | None
    table: InputFile | None
    areas: dict[str, SlideLimit]
    """Of those sources that areas limit."""
    cohort_id: uuid.UUID
    features_of: uuid.UUID | None

    @property
    def still_checking(self) -> int:
        return len(self.roster.slides) - len(self.sources)

    @property
    def embedders(self) -> list[Embedder]:
        return [embedder for embedder in (self.predictor, self.scorer) if embedder]

    @property
    def encoders(self) -> list[EncoderSpec]:
        """Those whose weights are needed."""
        concept_encoder = self.concept_encoder if self.terms or self.examples else None
        specs = [*(embedder.spec for embedder in self.embedders), concept_encoder]
        return list({spec.name: spec for spec in specs if spec}.values())


def select_inputs(db: Session, analysis: Analysis) -> Selection:
    settings, model = analysis.settings, frozen_model(db, analysis)
    predictor = None if settings.features else _embedder(settings.encoder, settings)
    scorer = _scorer(settings, predictor)
    found, imported = _candidates(db, analysis, [embedder.patch for embedder in (predictor, scorer) if embedder])
    found, areas = with_areas(db, analysis.cohort_id, settings.limit, found)
    reasons = {str(left_out.slide_id): left_out.reason for left_out in settings.slides_left_out}
    candidates = [replace(candidate, problem=reasons.get(candidate.id, candidate.problem)) for candidate, _ in found]

    outcomes, mapping, table = _outcomes(db, analysis, candidates)
    outcomes, sites = _with_sites(outcomes, None if model else settings.sites_apart)
    if model:
        outcomes, candidates = model.restrict(outcomes, candidates)
    roster = draw_up(outcomes, candidates, by_column=bool(mapping and mapping.slide))
    if settings.one_slide_each:
        roster = roster.one_slide_each(settings.seed)
    used = {slide.id for slide in roster.slides}
    sources = {candidate.id: source for candidate, source in found if source and candidate.id in used}

    embedder = scorer or predictor
    concept_encoder = embedder.spec if embedder else imported.encoder if imported else None
    terms = settings.terms if concept_encoder and concept_encoder.reads_text else []
    examples = _examples(db, analysis, terms)
    if examples and imported and concept_encoder is None:
        raise ConceptError(
            "Example images need the encoder that made the features. Confirm it, or choose a second one."
        )
    scorer = scorer if terms or examples else None
    if settings.text_only and (scorer or model or not terms):
        raise ConceptError("A text-only model is trained on one encoder that reads text, and on at least one term.")
    cohort = db.get_one(Cohort, analysis.cohort_id)
    author_id = analysis.author_id or cohort.owner_id
    return Selection(
        *(settings, predictor, imported, scorer, concept_encoder, model, roster, sources, terms, examples),
        templates=for_stain(settings.templates, cohort.stain),
        dictionary=dictionary_with(db, author_id, terms, settings.templates),
        uncurated=uncurated_source(db, author_id, terms),
        sites=sites,
        time_unit=mapping.time_unit if mapping else None,
        table=table,
        areas={source: own for source, own in areas.items() if source in sources},
        cohort_id=cohort.id,
        features_of=cohort.features_of,
    )


def _embedder(encoder: str, settings: AnalysisSettings) -> Embedder:
    spec = find_encoder(encoder)
    return Embedder(spec, settings.patch(spec))


def _scorer(settings: AnalysisSettings, predictor: Embedder | None) -> Embedder | None:
    """It keeps its own patch size."""
    if settings.concept_encoder is None:
        return None
    spec = find_encoder(settings.concept_encoder)
    if predictor and predictor.spec.name == spec.name:
        return None
    if predictor and settings.first_look and predictor.patch != spec.patch:
        raise CohortError(
            f"In a first look both encoders must see the same sample, and {spec.title} takes other patches. "
            "Use one encoder for the first look."
        )
    return Embedder(spec, spec.patch)


def _candidates(
    db: Session, analysis: Analysis, patches: list[PatchSize]
) -> tuple[list[tuple[Candidate, Source | None]], ImportedSpace | None]:
    settings, slides = analysis.settings, slides_of(db, analysis.cohort_id)
    if settings.features is None:
        return [of_slide(slide, patches) for slide in slides], None
    feature_set = get_within(db, analysis.cohort_id, FeatureSet, settings.features)
    files, named = files_of(db, feature_set), defaultdict(list)
    for slide in slides:
        named[slide.name].append(slide)
    left_out = {entry.slide_id for entry in settings.slides_left_out}
    space = shared_space(feature_set, (file for file in files if file.id not in left_out))
    return [of_feature_file(file, named[file.name], patches) for file in files], space


def _outcomes(
    db: Session, analysis: Analysis, candidates: list[Candidate]
) -> tuple[list[Outcome], ColumnMapping | None, InputFile | None]:
    """Without a table, each slide is a patient."""
    if analysis.outcome_set_id is None:
        if analysis.settings.model is None:
            raise CohortError("A model can be trained only with outcomes. Choose some, or choose a trained model.")
        return [Outcome(name, Observed(), None, (), {}) for name in {one.name for one in candidates}], None, None
    outcome_set = get_within(db, analysis.cohort_id, OutcomeSet, analysis.outcome_set_id)
    mapping, outcomes = mapping_of(outcome_set), outcomes_of(db, outcome_set)
    for patient_filter in analysis.settings.patients:
        outcomes = _filtered(outcomes, patient_filter)
    return outcomes, mapping, table_file(db, outcome_set)


def _with_sites(outcomes: list[Outcome], column: str | None) -> tuple[list[Outcome], dict[str, str]]:
    """A patient of no known site could be of any fold's, and is left out."""
    if column is None:
        return outcomes, {}
    found = grouping(column, cells_of(column, [with_site(o.patient, o.fields) for o in outcomes]))
    sites = {o.patient: found.levels[index] for o, index in zip(outcomes, found.index, strict=True) if index >= 0}
    reason = f"There is no one value in '{column}', by which the folds are formed."
    return [o if o.patient in sites else replace(o, problem=o.problem or reason) for o in outcomes], sites


def _filtered(outcomes: list[Outcome], keep: PatientFilter) -> list[Outcome]:
    if not any(keep.column in outcome.fields for outcome in outcomes):
        raise TableError(f"The outcome table has no column '{keep.column}' to choose patients by. Change the subset.")
    wanted, reason = {as_code(value) for value in keep.values}, f"Outside the subset chosen by '{keep.column}'."
    return [o if as_code(o.fields.get(keep.column, "")) in wanted else replace(o, problem=reason) for o in outcomes]


def _examples(db: Session, analysis: Analysis, terms: list[str]) -> dict[str, list[str]]:
    examples = {}
    for concept_id in analysis.settings.example_concepts:
        concept = get_within(db, analysis.cohort_id, Concept, concept_id)
        if not concept.images:
            raise ConceptError(f"The concept '{concept.name}' has no example images. Add some, or leave it out.")
        examples[f"{concept.name} (examples)" if concept.name in terms else concept.name] = concept.images
    return examples
