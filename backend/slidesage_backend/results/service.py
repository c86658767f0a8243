"""An analysis's findings: what its run stored, and what has been asked of it since."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from sqlalchemy.orm import Session

from slidesage.assessment import Assessment
from slidesage.concepts.profile import favourable_first
from slidesage.findings import ConceptFinding, Findings
from slidesage.outcomes.factors import Columns
from slidesage.outcomes.mapping import DAYS_IN, TimeUnit
from slidesage.scrutiny.clinic import Clinic, ask
from slidesage.scrutiny.shortcuts import shortcuts
from slidesage_backend.analyses.notes import roster_notes
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.errors import NotFoundError
from slidesage_backend.results.context import Context, context_of, possible_shortcuts
from slidesage_backend.results.record import inputs_used, reproduction_note, settings_used
from slidesage_backend.results.stored import Stored, stored_of
from slidesage_backend.site import Site
from slidesage_backend.tries.answers import Answer, answers_of, as_findings
from slidesage_backend.verdicts.service import with_verdicts

_CLINICS = WeakKeyDictionary[Stored, tuple[Context, Clinic]]()


@dataclass(frozen=True)
class Results:
    stored: Stored
    findings: Findings
    context: Context
    tried: list[Answer]

    @property
    def clinic(self) -> Clinic:
        """The latest answers are kept, since every list of downloads needs them."""
        context, asked = self.context, self.context.questions
        if (kept := _CLINICS.get(self.stored)) is None or kept[0] != context:
            columns = Columns(context.patients, context.site, context.mapping.decimal if context.mapping else None)
            kept = _CLINICS[self.stored] = context, ask(self.findings, columns, asked.covariates, asked.subgroups)
        return kept[1]

    def concept(self, name: str) -> ConceptFinding:
        for concept in (*self.findings.concepts, *self.findings.artefacts):
            if concept.name == name:
                return concept
        raise NotFoundError("concept")


def results_of(db: Session, site: Site, analysis: Analysis) -> Results:
    stored, cohort = stored_of(site, analysis), db.get_one(Cohort, analysis.cohort_id)
    recipe, measured, context = stored.recipe, stored.measured, context_of(db, analysis, stored.recipe)
    tried, tries = answers_of(db, analysis, stored)
    concepts = sorted([*measured.concepts, *as_findings(tried, tries)], key=lambda c: favourable_first(c.association))
    concepts, artefacts = with_verdicts(db, cohort.id, stored, concepts, measured.artefacts)

    card = recipe.model.card if recipe.model else None
    converts = bool(card and card.time_unit and recipe.time_unit)
    assessment = measured.assessment
    if card and card.time_unit and recipe.time_unit:
        assessment = _in_unit(assessment, card.time_unit, recipe.time_unit)
    notes = [
        reproduction_note(db, analysis, stored),
        *recipe.notes,
        *roster_notes(recipe.roster, assessment.was_in_training),
    ]
    endpoint = assessment.endpoint(recipe.roster.observed)
    findings = Findings(
        **vars(replace(measured, assessment=assessment, concepts=concepts, artefacts=artefacts)),
        cohort=cohort.name,
        analysis=analysis.name,
        simulated=cohort.simulation_key is not None,
        first_look=bool(recipe.predictor and recipe.predictor.sample),
        roster=recipe.roster,
        time_unit=recipe.time_unit,
        settings=settings_used(db, stored),
        notes=list(filter(None, notes)),
        tries=tries,
        shortcuts=shortcuts(possible_shortcuts(context, recipe), assessment.risk_percentile, endpoint),
        curve_unit=card.time_unit if card and not converts else recipe.time_unit,
        curves_fit_outcomes=converts or card is None,
        development=card.development if card else None,
        inputs=inputs_used(recipe, context.table),
    )
    return Results(stored, findings, context, tried)


def _in_unit(assessment: Assessment, trained_in: TimeUnit, wanted: TimeUnit) -> Assessment:
    factor = DAYS_IN[trained_in] / DAYS_IN[wanted]
    return replace(assessment, curves=[replace(c, time=[factor * t for t in c.time]) for c in assessment.curves])
