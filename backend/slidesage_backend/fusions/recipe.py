"""A fusion study's inputs, frozen when it starts: who is in it, and where each patient's features come from."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel
from sqlalchemy.orm import Session

from slidesage.encoders.catalogue import CATALOGUE, GIGAPATH_SLIDE, EncoderSpec
from slidesage.encoders.folders import find_encoder
from slidesage.errors import CohortError, EncoderError
from slidesage.features.store import FeatureSpace, feature_space
from slidesage.morphometry.comparison import FUSIONS, HANDCRAFTED
from slidesage.morphometry.endpoints import Endpoint, endpoint_of
from slidesage.morphometry.leaks import never_features, require_classes_apart
from slidesage.morphometry.patients import match_rows
from slidesage.outcomes.mapping import ColumnMapping, Outcome
from slidesage.outcomes.roster import Candidate, LeftOut, Roster, draw_up
from slidesage.outcomes.targets import Observed
from slidesage.slides.otsu import OTSU
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.analyses.sources import Source, of_feature_file, of_slide
from slidesage_backend.cohorts.service import get_within
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.errors import ConflictError
from slidesage_backend.features.service import files_of, shared_space
from slidesage_backend.features.tables import FeatureSet
from slidesage_backend.fusions.settings import EmbeddingChoice, FusionSettings
from slidesage_backend.morphometry.service import stored_table, table_key
from slidesage_backend.outcomes.service import mapping_of, outcomes_of
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.site import Site
from slidesage_backend.slides.service import slides_of
from slidesage_backend.slides.tables import Slide

Found = list[tuple[Candidate, Source | None]]


class Tiles(BaseModel):
    """One embedding's tiles, slide by slide."""

    title: str
    encoder: str | None
    space: FeatureSpace | None
    """Without the hash of the weights, which is known once they are loaded. None for imported features."""
    slide_encoder: bool
    roster: Roster
    sources: dict[str, Source]


class Recipe(BaseModel):
    settings: FusionSettings
    table: str
    rows: Roster
    """The table's rows, in the place of slides."""
    embeddings: list[Tiles]
    mapping: ColumnMapping | None
    """Of the outcome, where there is one."""
    beside_outcome: list[str] = []
    """The columns of the outcome's table."""
    features_of: uuid.UUID | None = None

    @property
    def outcome_columns(self) -> list[str]:
        """A table of features that also holds these would predict them perfectly."""
        return never_features(self.mapping, self.beside_outcome) if self.mapping else []

    @property
    def reads(self) -> list[str]:
        sources = [source for tiles in self.embeddings for source in tiles.sources.values()]
        surveys = (source.scan.survey for source in sources if source.scan)
        return [self.table, *surveys, *(source.imported for source in sources if source.imported)]

    def endpoint(self, roster: Roster) -> Endpoint | None:
        if self.mapping is None:
            return None
        return endpoint_of(
            roster.observed, self.settings.horizon, self.settings.positive_labels, self.mapping.time_unit
        )


def freeze(
    db: Session, site: Site, cohort_id: uuid.UUID, outcome_set_id: uuid.UUID | None, settings: FusionSettings
) -> Recipe:
    key, slides = table_key(db, cohort_id, settings.table), slides_of(db, cohort_id)
    table, mapping = stored_table(site, key), None
    outcomes = [Outcome(name, Observed(), None, (), {}) for name in table.slides]
    if outcome_set_id:
        outcome_set = get_within(db, cohort_id, OutcomeSet, outcome_set_id)
        mapping, outcomes = mapping_of(outcome_set), outcomes_of(db, outcome_set)
        require_classes_apart(table, outcomes)
    by_column = bool(mapping and mapping.slide)

    embeddings: list[Tiles] = []
    for choice in settings.embeddings:
        title, spec, space, found = _offered(db, cohort_id, slides, choice, settings)
        title = _slide_level(title, spec) if choice.slide_encoder else title
        while title in (HANDCRAFTED, *FUSIONS, *(tiles.title for tiles in embeddings)):
            title += "′"
        roster = draw_up(outcomes, [candidate for candidate, _ in found], by_column)
        sources = {candidate.id: source for candidate, source in found if source}
        if any(slide.id not in sources for slide in roster.slides):
            raise ConflictError("Some slides or features are still being checked. Try again once they are through.")
        used = {slide.id: sources[slide.id] for slide in roster.slides}
        encoder = spec.name if spec and space else None
        embeddings.append(
            Tiles(
                title=title,
                encoder=encoder,
                space=space,
                slide_encoder=choice.slide_encoder,
                roster=roster,
                sources=used,
            )
        )
    rows, columns = match_rows(table, outcomes, by_column), sorted({name for one in outcomes for name in one.fields})
    return Recipe(
        settings=settings,
        table=key,
        rows=rows,
        embeddings=embeddings,
        mapping=mapping,
        beside_outcome=columns,
        features_of=db.get_one(Cohort, cohort_id).features_of,
    )


def in_all(rows: Roster, embeddings: dict[str, Roster]) -> Roster:
    """The patients who have handcrafted features and every embedding, so that all are compared on the same ones."""
    lacking = {one.name: f"{title}: {one.reason}" for title, r in embeddings.items() for one in r.patients_left_out}
    slides = [one for roster in (rows, *embeddings.values()) for one in roster.slides_left_out]
    dropped = [LeftOut(member.patient, lacking[member.patient]) for member in rows.members if member.patient in lacking]
    unmeasured = [replace(one, reason=f"{HANDCRAFTED}: {one.reason}") for one in rows.patients_left_out]
    members = tuple(member for member in rows.members if member.patient not in lacking)
    return Roster(members, (*unmeasured, *dropped), tuple(dict.fromkeys(slides)))


def _offered(
    db: Session, cohort_id: uuid.UUID, slides: Sequence[Slide], choice: EmbeddingChoice, settings: FusionSettings
) -> tuple[str, EncoderSpec | None, FeatureSpace | None, Found]:
    """A title, the encoder where it is known, the space where features are to be made, and the slides."""
    if choice.features:
        feature_set, named = get_within(db, cohort_id, FeatureSet, choice.features), defaultdict(list)
        for slide in slides:
            named[slide.name].append(slide)
        shared = shared_space(feature_set, files := files_of(db, feature_set))
        if choice.slide_encoder and any(file.imported and not file.imported.side for file in files):
            raise CohortError(f"{GIGAPATH_SLIDE.title} needs the place of each tile. Use files that have coordinates.")
        found = [of_feature_file(file, named[file.name], []) for file in files]
        return feature_set.name, shared.encoder if shared else None, None, found
    spec = find_encoder(choice.encoder or "")
    patch = AnalysisSettings(patch_px=settings.patch_px, magnification=settings.magnification).patch(spec)
    found = [of_slide(slide, [patch]) for slide in slides]
    for _, source in found:
        if source and source.scan and settings.tiling == "paper":
            source.scan.segmenter = OTSU
    return spec.title, spec, feature_space(spec, "", patch), found


def _slide_level(title: str, spec: EncoderSpec | None) -> str:
    if spec is None or spec.name != "gigapath":
        raise EncoderError(
            f"{GIGAPATH_SLIDE.title} reads only the features of {CATALOGUE['gigapath'].title}, and '{title}' is not "
            "known to be those. Choose that encoder, or confirm that it made the features."
        )
    return f"{title}, slide encoder"
