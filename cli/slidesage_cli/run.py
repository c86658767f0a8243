"""`slidesage run`: register the inputs in a data folder of their own, and run the same jobs as the server does."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.concepts.dictionary import read_lines, tidy_templates
from slidesage.concepts.examples import find_examples
from slidesage.concepts.lists import list_bytes
from slidesage.concepts.named import SHIPPED, read_dictionary
from slidesage.encoders.catalogue import CATALOGUE, HEST_SEGMENTER
from slidesage.encoders.folders import is_hub_id
from slidesage.encoders.weights import check_available
from slidesage.errors import SlideSageError
from slidesage.features.importing.layout import Layout
from slidesage.mil.cards import Meaning
from slidesage.mil.given import PREDICTIONS_FILE
from slidesage.outcomes.factors import cells_of, other_columns
from slidesage.outcomes.mapping import ColumnMapping, Outcome
from slidesage.slides.scale import magnification_at
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.analyses import orchestration
from slidesage_backend.analyses.selection import select_inputs
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.tables import Cohort, Segmenter
from slidesage_backend.concepts.service import concept_from_files
from slidesage_backend.dictionaries import service as dictionaries
from slidesage_backend.encoders import hub_token
from slidesage_backend.models.tables import Model
from slidesage_backend.results.context import Questions
from slidesage_backend.site import Site
from slidesage_cli import registering
from slidesage_cli.column_options import ColumnOptions
from slidesage_cli.columns import read_as_told
from slidesage_cli.in_process import ALWAYS_WRITTEN, run_analyses, run_jobs, write_results
from slidesage_cli.input_folder import slides_and_features
from slidesage_cli.opening import analysis_settings, open_output
from slidesage_worker.loaded import measure_machine


@dataclass(frozen=True)
class Inputs:
    folder: Path
    slides: Path | None
    """To go with the features in `folder`."""
    mpp: float | None
    segmenter: Segmenter
    layout: Layout
    outcomes: Path | None
    columns: ColumnOptions
    concepts: Path | None
    dictionary: str | None
    stain: str
    questions: Questions
    no_concepts: bool
    templates: Path | None
    model: Path | None
    meaning: Meaning | None


def run(inputs: Inputs, options: dict[str, Any], out: Path, device: str | None) -> None:
    """`options` are the analysis's settings, with None for those that were not given."""
    _check_inputs_are_safe(inputs, out)
    outcomes, (slides, features) = _read_outcomes(inputs), slides_and_features(inputs.folder, inputs.slides)
    site = open_output(out, device)
    if inputs.segmenter == "hest":
        check_available(HEST_SEGMENTER, site.settings.models_dir, hub_token.read(site.settings))
    with site.writing() as db:
        name = inputs.folder.resolve().name or "Cohort"
        db.add(cohort := registering.found_or_new(db, Cohort, owner_id=owner_id(db), name=name, simulation_key=None))
        for interrupted in db.scalars(select(Analysis).filter_by(name=registering.NAME)).all():
            orchestration.cancel(db, interrupted)
    if inputs.model:
        options = _with_model(site, inputs.model, inputs.meaning, options, embeds=not features)
    settings = analysis_settings(site.settings, **options)

    with site.writing() as db:
        analysis = registering.found_or_new(db, Analysis, cohort_id=cohort.id, name=registering.NAME)
        cohort = db.get_one(Cohort, cohort.id)
        cohort.stain, analysis.questions = inputs.stain, inputs.questions.model_dump()
        changes = _concepts(db, site, cohort, inputs)
        registering.register_slides(db, site, cohort, slides, inputs.mpp, inputs.segmenter)
        if features:
            confirmed = options["encoder"] and settings.encoder
            changes["features"] = registering.register_features(db, site, cohort, features, confirmed, inputs.layout)
        analysis.outcome_set_id = outcomes and registering.register_outcomes(db, site, cohort, *outcomes)
        analysis.settings = settings.model_copy(update=changes)
        db.add(analysis)
        orchestration.check_ready(site, cohort.id, select_inputs(db, analysis))
        measure_machine(site)
        orchestration.start(db, site, analysis)
    run_analyses(site, cohort.id)
    write_results(site, analysis.id, out, spared=inputs.model)


def _check_inputs_are_safe(inputs: Inputs, out: Path) -> None:
    read = [inputs.outcomes, inputs.concepts, inputs.templates, inputs.model and inputs.model / PREDICTIONS_FILE]
    written = {(out / name).resolve() for name in ALWAYS_WRITTEN - {"model.zip"}}
    if clash := next((path for path in read if path and path.resolve() in written), None):
        raise SlideSageError(f"The results would replace {clash}, which is an input. Choose another --out.")


def _read_outcomes(inputs: Inputs) -> tuple[Path, ColumnMapping, list[Outcome]] | None:
    if inputs.outcomes is None:
        if inputs.model is None:
            raise SlideSageError("Pass --outcomes to train a model, or --model to apply one.")
        return None
    (mapping, outcomes), asked = read_as_told(inputs.outcomes, inputs.columns), inputs.questions
    for column in filter(None, [*asked.covariates, asked.subgroups, asked.site]):
        cells_of(column, [other_columns(outcome, mapping) for outcome in outcomes])
    return inputs.outcomes, mapping, outcomes


def _with_model(
    site: Site, path: Path, meaning: Meaning | None, options: dict[str, Any], embeds: bool
) -> dict[str, Any]:
    """One of our own models knows its encoder and its patches, so the options need not say."""
    with site.writing() as db:
        model_id = registering.register_model(db, site, path, meaning)
    run_jobs(site)
    with site.reading() as db:
        card = db.get_one(Model, model_id).card
    known: dict[str, Any] = {"model": model_id}
    if embeds and card and (space := card.space):
        if space.encoder in CATALOGUE or is_hub_id(space.encoder):
            known["encoder"] = space.encoder
        if space.patch_px and space.patch_mpp:
            known |= {"patch_px": space.patch_px, "magnification": magnification_at(space.patch_mpp)}
    if embeds and card and not (options["encoder"] or known.get("encoder")):
        raise SlideSageError(
            "The model does not say which encoder on this machine it was trained with. Pass --encoder."
        )
    return options | {name: value for name, value in known.items() if options.get(name) is None}


def _concepts(db: Session, site: Site, cohort: Cohort, inputs: Inputs) -> dict[str, object]:
    changes: dict[str, object] = {"terms": []} if inputs.no_concepts else {}
    named = SHIPPED[inputs.dictionary] if inputs.dictionary else None
    if named and inputs.concepts:
        raise SlideSageError("Pass either --dictionary or --concepts.")
    if inputs.concepts and inputs.concepts.is_dir():
        examples = find_examples(inputs.concepts).items()
        concepts = [concept_from_files(db, site, cohort.id, name, images).id for name, images in examples]
        changes = {"terms": [], "example_concepts": concepts}
    elif inputs.concepts:
        named = read_dictionary(list_bytes(inputs.concepts), inputs.concepts.name)
        if inputs.concepts.suffix.lower() == ".json":
            dictionaries.save(db, cohort.owner_id, named)
    if named:
        changes = {"terms": list(named.terms), "templates": list(named.templates)}
    if inputs.templates:
        changes["templates"] = tidy_templates(read_lines(inputs.templates))
    return changes
