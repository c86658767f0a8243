"""The time and the disk that an analysis will take."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.mil.protocol import FOLDS, GRID, QUICK, SHUFFLES, Setting
from slidesage_backend.analyses.loading import likely_loaded
from slidesage_backend.analyses.recipe import embedding
from slidesage_backend.analyses.selection import Selection
from slidesage_backend.analyses.sources import Source
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import EmbedSlide
from slidesage_backend.cohorts.service import is_shared
from slidesage_backend.encoders.service import Machine, patches_per_second
from slidesage_backend.jobs.service import jobs_by_key

_USUAL_EPOCHS = 16
_STEP_OVERHEAD_S = 0.0001
_SLIDE_OVERHEAD_S = 0.1


@dataclass(frozen=True)
class Estimate:
    """Slides that are still being checked are not counted."""

    slides_to_embed: int
    patches: int
    patches_to_embed: int
    disk_bytes: int
    embedding_s: float | None
    training_s: float | None


def patches_in(source: Source, step: EmbedSlide) -> int:
    whole = step.space.patch.count_in(source.scan.tissue_mm2 if source.scan else 0)
    return min(whole, step.sample or whole)


def estimate_together(db: Session, machine: Machine | None, selections: Sequence[Selection]) -> Estimate:
    """Features that several of them need are counted once."""
    planned = set[str]()
    each = [vars(estimate(db, machine, selection, planned)) for selection in selections]
    total = {field.name: sum(one[field.name] or 0 for one in each) for field in fields(Estimate)}
    return Estimate(**total) if machine else replace(Estimate(**total), embedding_s=None, training_s=None)


def estimate(db: Session, machine: Machine | None, selection: Selection, planned: set[str] | None = None) -> Estimate:
    """`planned` has the keys of features that will be there by then, and gains those of this analysis."""
    planned = set() if planned is None else planned
    loaded = likely_loaded(db, machine, selection)
    patches = sum(source.patches or 0 for source in selection.sources.values())
    dimensions = selection.imported.dimensions if selection.imported else 0
    slides, to_embed, disk_bytes, seconds = set[str](), 0, 0, 0.0
    for embedder in selection.embedders:
        of, spec = embedding(selection, embedder, loaded).of, embedder.spec
        steps = {source_id: of(source) for source_id, source in selection.sources.items()}
        counts = {source_id: patches_in(selection.sources[source_id], step) for source_id, step in steps.items()}
        done = _known_as_done(db, selection.cohort_id, (step.key for step in steps.values())) | planned
        planned.update(step.key for step in steps.values())
        missing = {source_id: count for source_id, count in counts.items() if steps[source_id].key not in done}
        slides, to_embed = slides | missing.keys(), to_embed + sum(missing.values())
        disk_bytes += sum(missing.values()) * (4 * spec.dimensions + 16)
        if rate := patches_per_second(db, machine, spec, loaded[spec.name].precision):
            seconds += sum(missing.values()) / rate + len(missing) * _SLIDE_OVERHEAD_S
        if embedder is selection.predictor:
            patches, dimensions = sum(counts.values()), spec.dimensions

    if machine is None:
        return Estimate(len(slides), patches, to_embed, disk_bytes, None, None)
    settings = [] if selection.model else [*(QUICK if selection.settings.quick else GRID)]
    settings += settings[:1] * (SHUFFLES if selection.sites else 0)
    if selection.settings.text_only:
        dimensions = len(selection.terms) * len(selection.templates)
    patients = len(selection.roster.members)
    trained_share = min(1, (selection.settings.patches_per_step or patches) * patients / max(1, patches))
    training = _training_s(machine, settings, patients, patches * dimensions, trained_share)
    return Estimate(len(slides), patches, to_embed, disk_bytes, seconds, training)


def _known_as_done(db: Session, cohort_id: uuid.UUID, keys: Iterable[str]) -> set[str]:
    """A shared cohort counts only what it has made or used, or its members would learn of its maker's others."""
    done = [job for job in jobs_by_key(db, keys).values() if job.state == "done"]
    if not is_shared(db, cohort_id):
        return {job.key for job in done}
    of_results = db.scalars(select(Analysis.result["keys"]).filter_by(cohort_id=cohort_id))
    used = {key for keys in of_results for key in keys or ()}
    return {job.key for job in done if job.cohort_id == cohort_id or job.key in used}


def _training_s(
    machine: Machine, settings: Sequence[Setting], patients: int, feature_values: int, trained_share: float
) -> float:
    """In each epoch of each fold, three fifths of the bags go forwards and backwards, and one fifth forwards."""
    flop = sum(2 * setting.hidden * feature_values * (0.6 * 2 * trained_share + 0.2) for setting in settings)
    steps = len(settings) * patients * 0.8
    return FOLDS * _USUAL_EPOCHS * (flop / (0.6e9 * machine.gflops) + steps * _STEP_OVERHEAD_S)
