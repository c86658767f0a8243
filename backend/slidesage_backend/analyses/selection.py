"""Which patients, slides and concepts an analysis takes, as the cohort stands now."""

from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.folders import find_encoder
from slidesage.errors import ConceptError, SlideError, TableError
from slidesage.mil.protocol import FEW_EVENTS
from slidesage.outcomes.cells import as_code
from slidesage.outcomes.mapping import Outcome, TimeUnit
from slidesage.outcomes.roster import Candidate, Roster, draw_up
from slidesage.slides.patches import PatchSize, check_resolution
from slidesage_backend.analyses.settings import AnalysisSettings, PatientFilter
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import get_within
from slidesage_backend.concepts.tables import Concept
from slidesage_backend.outcomes.service import as_candidate, mapping_of, outcomes_of
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.slides.service import slides_of
from slidesage_backend.slides.tables import Slide


@dataclass(frozen=True)
class Selection:
    settings: AnalysisSettings
    encoder: EncoderSpec
    patch: PatchSize
    roster: Roster
    slides: dict[str, Slide]
    """The roster's, by id."""
    terms: list[str]
    examples: dict[str, list[str]]
    time_unit: TimeUnit | None

    @property
    def still_checking(self) -> int:
        return sum(slide.survey.status == "checking" for slide in self.slides.values())


def select_inputs(db: Session, analysis: Analysis) -> Selection:
    settings = analysis.settings
    encoder = find_encoder(settings.encoder)
    patch = settings.patch(encoder)
    outcome_set = get_within(db, analysis.cohort_id, OutcomeSet, analysis.outcome_set_id)
    mapping, outcomes = mapping_of(outcome_set), outcomes_of(db, outcome_set)
    for patient_filter in settings.patients:
        outcomes = _filtered(outcomes, patient_filter)

    slides = {str(slide.id): slide for slide in slides_of(db, analysis.cohort_id)}
    reasons = {str(left_out.slide_id): left_out.reason for left_out in settings.slides_left_out}
    candidates = [_candidate(slide, patch, reasons.get(slide_id)) for slide_id, slide in slides.items()]
    roster = draw_up(outcomes, candidates, by_column=mapping.slide is not None)
    if settings.one_slide_each:
        roster = roster.one_slide_each(settings.seed)

    terms = settings.terms if encoder.reads_text else []
    examples = {}
    for concept in (
        get_within(db, analysis.cohort_id, Concept, concept_id) for concept_id in settings.example_concepts
    ):
        if not concept.images:
            raise ConceptError(f"The concept '{concept.name}' has no example images. Add some, or leave it out.")
        examples[f"{concept.name} (examples)" if concept.name in terms else concept.name] = concept.images
    used = {slide.id: slides[slide.id] for slide in roster.slides}
    return Selection(settings, encoder, patch, roster, used, terms, examples, mapping.time_unit)


def concept_note(selection: Selection) -> str | None:
    if selection.terms or selection.examples:
        return None
    if selection.encoder.reads_text:
        return "No concepts were chosen, so there is a model and its attention but no concept profile."
    return (
        f"{selection.encoder.title} does not read text, so there is a model and its attention but no concept profile. "
        "To get one, add example images of each concept (on the command line, --concepts FOLDER), or choose an "
        "encoder that reads text."
    )


def roster_notes(roster: Roster) -> list[str]:
    notes = []
    if (events := int(roster.survival.event.sum())) < FEW_EVENTS:
        notes.append(
            f"With {events} events, fewer than {FEW_EVENTS}, every estimate is rough and a real effect can be missed."
        )
    if pooled := sum(len(member.slides) > 1 for member in roster.members):
        notes.append(
            f"Where a patient has several slides ({pooled:,} of {len(roster.members):,}), their patches are pooled."
        )
    return notes


def _filtered(outcomes: list[Outcome], keep: PatientFilter) -> list[Outcome]:
    if not any(keep.column in outcome.fields for outcome in outcomes):
        raise TableError(f"The outcome table has no column '{keep.column}' to choose patients by. Change the subset.")
    wanted, reason = {as_code(value) for value in keep.values}, f"Outside the subset chosen by '{keep.column}'."
    return [o if as_code(o.fields.get(keep.column, "")) in wanted else replace(o, problem=reason) for o in outcomes]


def _candidate(slide: Slide, patch: PatchSize, reason: str | None) -> Candidate:
    candidate = as_candidate(slide)
    if slide.survey.mpp and not reason:
        try:
            check_resolution(slide.survey.mpp, patch)
        except SlideError as error:
            reason = str(error)
    return replace(candidate, problem=reason) if reason else candidate
