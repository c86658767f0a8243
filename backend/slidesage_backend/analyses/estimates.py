"""The time and the disk that an analysis will take."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from slidesage.features.store import feature_space
from slidesage.mil.protocol import FOLDS, GRID, QUICK, Setting
from slidesage_backend.analyses.recipe import source_of
from slidesage_backend.analyses.selection import Selection
from slidesage_backend.encoders.service import Machine, last_weights, patches_per_second
from slidesage_backend.jobs.service import jobs_by_key

_USUAL_EPOCHS = 16
_STEP_OVERHEAD_S = 0.0008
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


def estimate(db: Session, machine: Machine | None, selection: Selection) -> Estimate:
    encoder, patch = selection.encoder, selection.patch
    sources = [source_of(slide) for slide in selection.slides.values() if slide.survey.status == "ok"]
    space = feature_space(encoder, last_weights(db, encoder) or "", patch)
    patches = {source.embedding(encoder.name, space).key: patch.count_in(source.tissue_mm2) for source in sources}
    embedded = {key for key, job in jobs_by_key(db, patches).items() if job.state == "done"}
    to_embed = [count for key, count in patches.items() if key not in embedded]

    rate, settings = patches_per_second(db, machine, encoder), QUICK if selection.settings.quick else GRID
    patients, feature_values = len(selection.roster.members), sum(patches.values()) * encoder.dimensions
    return Estimate(
        slides_to_embed=len(to_embed),
        patches=sum(patches.values()),
        patches_to_embed=sum(to_embed),
        disk_bytes=sum(to_embed) * (4 * encoder.dimensions + 16),
        embedding_s=rate and sum(to_embed) / rate + len(to_embed) * _SLIDE_OVERHEAD_S,
        training_s=_training_s(machine, settings, patients, feature_values) if machine else None,
    )


def _training_s(machine: Machine, settings: Sequence[Setting], patients: int, feature_values: int) -> float:
    """In each epoch of each fold, three fifths of the bags go forwards and backwards, and one fifth forwards."""
    flop = sum(2 * setting.hidden * feature_values * (0.6 * 2 + 0.2) for setting in settings)
    steps = len(settings) * patients * 0.8
    return FOLDS * _USUAL_EPOCHS * (flop / (0.6e9 * machine.gflops) + steps * _STEP_OVERHEAD_S)
