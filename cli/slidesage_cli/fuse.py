"""`slidesage fuse`: register the inputs in a data folder of their own, and run a fusion study as the server does."""

import uuid
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

from sqlalchemy.orm import Session

from slidesage.encoders.folders import find_encoder
from slidesage.errors import SlideSageError
from slidesage.features.importing.layout import Layout
from slidesage.features.importing.names import FEATURE_SUFFIXES, find_features
from slidesage.outcomes.mapping import DAYS_IN, ColumnMapping, Outcome
from slidesage.wording import counted
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.encoders import hub_token
from slidesage_backend.features.service import files_of, shared_space
from slidesage_backend.features.tables import FeatureSet
from slidesage_backend.fusions import service
from slidesage_backend.fusions.downloads import NAMES, downloads
from slidesage_backend.fusions.results import FusionResults, results_of
from slidesage_backend.fusions.settings import EmbeddingChoice, FusionSettings
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.morphometry.service import read_again
from slidesage_backend.morphometry.tables import HandcraftedTable
from slidesage_backend.outlines.files import discard_upload, store_upload
from slidesage_backend.runs.service import cancel
from slidesage_backend.site import Site
from slidesage_cli import registering, runs
from slidesage_cli.column_options import ColumnOptions
from slidesage_cli.columns import read_as_told
from slidesage_cli.display import console
from slidesage_cli.finding import slides_in
from slidesage_cli.in_process import run_showing
from slidesage_cli.opening import open_output
from slidesage_cli.writing import write_files

_MOST_EMBEDDINGS = 8
_MOST_LISTED = 10


@dataclass(frozen=True)
class Inputs:
    tables: list[Path]
    statistic: str
    features: list[Path]
    encoders: list[str]
    slide_encoder: bool
    slides: Path | None
    mpp: float | None
    outcomes: Path | None
    columns: ColumnOptions


def fuse(inputs: Inputs, settings: FusionSettings, out: Path, device: str | None) -> None:
    _check(inputs, out)
    site = open_output(out, device)
    with site.writing() as db:
        cohort = runs.own_cohort(db, (inputs.slides or out).resolve().name or "Cohort")
        fusion = registering.found_or_new(db, Fusion, cohort_id=cohort.id, name=registering.NAME)
        cancel(db, fusion, service.plan_of)
        outcome_set_id, horizon = _register_outcomes(db, site, cohort, inputs, settings.horizon)
        if inputs.slides:
            registering.register_slides(db, site, cohort, slides_in(inputs.slides), inputs.mpp, "colour")
        table_id, feature_sets = _register_table(db, site, cohort, inputs), _register_features(db, site, cohort, inputs)
    run_showing(site, runs.checking)

    with site.writing() as db:
        changes = {"table": table_id, "embeddings": _embeddings(db, site, inputs, feature_sets), "horizon": horizon}
        fusion = registering.found_or_new(db, Fusion, cohort_id=cohort.id, name=registering.NAME)
        fusion.outcome_set_id = outcome_set_id
        fusion.stored_settings = settings.model_copy(update=changes).model_dump(mode="json")
        service.check_ready(site, service.recipe_of(db, site, fusion))
        service.start(db, site, fusion)
    runs.finish(site, Fusion, fusion.id, service.plan_of)
    with site.reading() as db:
        _write(results_of(site, db.get_one(Fusion, fusion.id)), out)


def _check(inputs: Inputs, out: Path) -> None:
    written = {(out / name).resolve() for name in NAMES}
    if clash := next((path for path in (inputs.outcomes, *inputs.tables) if path and path.resolve() in written), None):
        raise SlideSageError(f"The results would replace {clash}, which is an input. Choose another --out.")
    if inputs.encoders and not inputs.slides:
        raise SlideSageError("--encoder embeds slides, so pass --slides too.")
    if len(inputs.features) + len(inputs.encoders) + inputs.slide_encoder > _MOST_EMBEDDINGS:
        raise SlideSageError(
            f"At most {_MOST_EMBEDDINGS} embeddings are fused. Give --features a folder for each, not its files."
        )


def _register_outcomes(
    db: Session, site: Site, cohort: Cohort, inputs: Inputs, within: float | None
) -> tuple[uuid.UUID | None, float | None]:
    """Also gives the time by which the event must have happened."""
    if inputs.outcomes is None:
        return None, None
    mapping, outcomes = read_as_told(inputs.outcomes, inputs.columns)
    horizon = within or usual_horizon(mapping, outcomes)
    return registering.register_outcomes(db, site, cohort, inputs.outcomes, mapping, outcomes), horizon


def usual_horizon(mapping: ColumnMapping, outcomes: list[Outcome]) -> float | None:
    """Two years. A unit is never guessed, so without one it is a time that the table itself gives."""
    if mapping.time_unit:
        return round(2 * DAYS_IN["years"] / DAYS_IN[mapping.time_unit], 1)
    if not (times := [one.observed.time for one in outcomes if one.observed.time]):
        return None
    console.print(
        f"'{mapping.time}' names no unit, so the event is predicted by its median, {median_low(times):g}. "
        "For two years pass --time-unit, and for another time --within."
    )
    return median_low(times)


def _register_table(db: Session, site: Site, cohort: Cohort, inputs: Inputs) -> uuid.UUID:
    """It is read again only if it has changed, so that all that follows from it is kept."""
    table = registering.found_or_new(db, HandcraftedTable, cohort_id=cohort.id, name=registering.NAME)
    given, stored = {f"{p.resolve().parent.name}/{p.name}": p.read_bytes() for p in inputs.tables}, table.paths or {}
    if (given, inputs.statistic) != (
        {n: (site.root / path).read_bytes() for n, path in stored.items()},
        table.statistic,
    ):
        table.paths = {name: store_upload(site, cohort.id, content).path for name, content in given.items()}
        table.statistic = inputs.statistic
        read_again(db, table)
        for path in stored.values():
            discard_upload(site, path)
    return table.id


def _register_features(db: Session, site: Site, cohort: Cohort, inputs: Inputs) -> list[uuid.UUID]:
    folders, ids = list(dict.fromkeys(folder.resolve() for folder in inputs.features)), []
    for folder in folders:
        if not (paths := find_features(folder)):
            raise SlideSageError(
                f"There are no features in {folder}. Their names end in one of {', '.join(FEATURE_SUFFIXES)}."
            )
        name = folder.name if [other.name for other in folders].count(folder.name) == 1 else str(folder)
        ids.append(registering.register_features(db, site, cohort, paths, None, Layout(), name))
    return ids


def _embeddings(db: Session, site: Site, inputs: Inputs, feature_sets: list[uuid.UUID]) -> list[EmbeddingChoice]:
    specs = [find_encoder(name, hub_token.read(site.settings)) for name in inputs.encoders]
    choices = [(EmbeddingChoice(encoder=spec.name), spec.name) for spec in specs]
    for feature_set in (db.get_one(FeatureSet, id_) for id_ in feature_sets):
        shared = shared_space(feature_set, files_of(db, feature_set))
        choices.append((EmbeddingChoice(features=feature_set.id), shared.space.encoder if shared else ""))
    of_gigapath = next((choice for choice, encoder in choices if encoder == "gigapath"), None)
    if inputs.slide_encoder and of_gigapath is None:
        raise SlideSageError("--slide-encoder needs --encoder gigapath, or feature files that say that they are its.")
    more = [of_gigapath.model_copy(update={"slide_encoder": True})] if of_gigapath and inputs.slide_encoder else []
    return [*(choice for choice, _ in choices), *more]


def _write(results: FusionResults, out: Path) -> None:
    roster, cutoffs = results.result.roster, results.result.recipe.settings.cutoffs.as_cutoffs()
    write_files(out, downloads(results, cutoffs), "fuse", set(NAMES))
    runs.name_left_out("slide", roster.slides_left_out, _MOST_LISTED)
    runs.name_left_out("patient", roster.patients_left_out, _MOST_LISTED)
    for note in results.notes:
        console.print(note)

    features = counted(len(results.handcrafted.columns), "handcrafted feature")
    print(f"{counted(len(roster.members), 'patient')}, {features}.")
    for title, explanation in results.explanations.items():
        passing, by_chance = explanation.pairs(cutoffs)
        print(f"{title}: {counted(passing, 'pair')} passed, against {by_chance:,.0f} with the patients permuted.")
        for one in filter(lambda one: one.kept, explanation.ranked(cutoffs)[:5]):
            print(f"  Dimension {one.dimension}: r = {one.r:.2f} with {one.feature}, in {one.patients} patients")
    if (comparison := results.comparison) and (endpoint := results.endpoint):
        print(f"{endpoint.title}: {endpoint.count(True):,} yes, {endpoint.count(False):,} no. AUROC by repeated folds:")
        for probe in comparison.probes:
            mean, low, high = vars(probe.auroc).values()
            print(f"  {probe.features}, {probe.classifier}: {mean:.3f} ({low:.3f} to {high:.3f})")
        print(comparison.verdict)
    print(f"\nThe tables are in {out}. For charts and maps, run: slidesage serve --data-dir {out / '.slidesage'}")
