"""`slidesage run`: register the inputs in a data folder of their own, and run the same jobs as the server does."""

import uuid
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from slidesage.concepts.dictionary import read_lines, tidy_templates, tidy_terms
from slidesage.concepts.examples import find_examples
from slidesage.errors import SlideSageError
from slidesage.outcomes.mapping import ColumnMapping, Outcome, read_outcomes
from slidesage.outcomes.tables import read_table
from slidesage.slides.formats import SLIDE_SUFFIXES, find_files
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.analyses import orchestration
from slidesage_backend.analyses.selection import select_inputs
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import all_within, create_cohort
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.concepts.service import concept_from_files
from slidesage_backend.outcomes.service import confirm, store_table, table_path
from slidesage_backend.outcomes.tables import OutcomeSet, OutcomeTable
from slidesage_backend.site import Site
from slidesage_backend.slides.files import look_at
from slidesage_backend.slides.service import add_in_place, slides_of, survey_again
from slidesage_backend.slides.tables import CohortSlide
from slidesage_cli.columns import ColumnOptions, choose_mapping, describe_mapping
from slidesage_cli.display import console
from slidesage_cli.in_process import run_jobs, watching, write_results
from slidesage_cli.opening import open_output
from slidesage_worker.loaded import measure_machine

_NAME = "Survival"
"""Of the one analysis and the one outcome set that the command keeps. Others, made in the browser, are left alone."""


@dataclass(frozen=True)
class Inputs:
    slides: Path
    outcomes: Path
    columns: ColumnOptions
    concepts: Path | None
    templates: Path | None
    mpp: float | None


def run(inputs: Inputs, settings: AnalysisSettings, out: Path, device: str | None) -> None:
    content = inputs.outcomes.read_bytes()
    table = read_table(content, inputs.columns.sheet)
    mapping = choose_mapping(table, inputs.columns)
    outcomes = read_outcomes(table, mapping)
    console.print(describe_mapping(mapping))
    paths = list(find_files(inputs.slides.resolve()))
    if not paths:
        raise SlideSageError(
            f"There are no slides in {inputs.slides}. Their names end in one of {', '.join(SLIDE_SUFFIXES)}."
        )

    site = open_output(out, device)
    with site.writing() as db:
        cohort = _cohort(db, site, inputs, paths)
        analysis = db.scalar(select(Analysis).filter_by(cohort_id=cohort.id, name=_NAME))
        analysis = analysis or Analysis(cohort_id=cohort.id, name=_NAME, state="new")
        orchestration.cancel(db, analysis)
        analysis.outcome_set_id = _outcome_set(db, site, cohort, inputs.outcomes.name, content, mapping, outcomes)
        analysis.settings = _with_concepts(db, site, cohort, settings, inputs)
        db.add(analysis)
        orchestration.check_ready(site, select_inputs(db, analysis))
        measure_machine(site)
        orchestration.start(db, site, analysis)
    with watching(site, cohort.id):
        run_jobs(site)
    write_results(site, analysis.id, out)


def _cohort(db: Session, site: Site, inputs: Inputs, paths: list[Path]) -> Cohort:
    """The cohort of this input folder, with the slides that the folder holds now."""
    name = inputs.slides.resolve().name or "Slides"
    cohort = db.scalar(select(Cohort).filter_by(name=name, simulation_key=None)) or create_cohort(
        db, owner_id(db), name
    )
    found = {slide.id for slide in add_in_place(db, cohort, [look_at(site, path) for path in paths])}
    for slide in slides_of(db, cohort.id):
        if slide.id not in found:
            db.execute(delete(CohortSlide).filter_by(cohort_id=cohort.id, slide_id=slide.id))
        elif slide.if_unstated_mpp != inputs.mpp or slide.survey.status == "unreadable":
            slide.if_unstated_mpp = inputs.mpp
            survey_again(db, slide, slide.file_states)
    return cohort


def _outcome_set(
    db: Session, site: Site, cohort: Cohort, name: str, content: bytes, mapping: ColumnMapping, outcomes: list[Outcome]
) -> uuid.UUID:
    same = (
        table for table in all_within(db, cohort.id, OutcomeTable) if table_path(site, table).read_bytes() == content
    )
    table = next(same, None) or store_table(db, site, cohort.id, name, content)
    outcome_set = db.scalar(select(OutcomeSet).filter_by(cohort_id=cohort.id, name=_NAME))
    outcome_set = outcome_set or OutcomeSet(cohort_id=cohort.id, name=_NAME)
    confirm(db, outcome_set, table, mapping, outcomes)
    return outcome_set.id


def _with_concepts(
    db: Session, site: Site, cohort: Cohort, settings: AnalysisSettings, inputs: Inputs
) -> AnalysisSettings:
    changes: dict[str, object] = {}
    if inputs.concepts and inputs.concepts.is_dir():
        examples = find_examples(inputs.concepts).items()
        concepts = [concept_from_files(db, site, cohort.id, name, images).id for name, images in examples]
        changes = {"terms": [], "example_concepts": concepts}
    elif inputs.concepts:
        changes = {"terms": tidy_terms(read_lines(inputs.concepts))}
    if inputs.templates:
        changes["templates"] = tidy_templates(read_lines(inputs.templates))
    return settings.model_copy(update=changes)
