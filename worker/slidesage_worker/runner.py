"""One job from claim to publication. Celery and the command line both run jobs through here."""

import logging
import shutil
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from slidesage.errors import SlideSageError
from slidesage.files import flush_to_disk
from slidesage_backend.analyses.orchestration import advance_all
from slidesage_backend.artifacts import limit_steps, morphometry_steps, steps
from slidesage_backend.jobs import service as jobs
from slidesage_backend.operations import room
from slidesage_backend.site import Site
from slidesage_backend.uploads.steps import UnpackSlides
from slidesage_worker.failures import failure_of, patiently
from slidesage_worker.heartbeat import ClaimLostError, Heartbeat
from slidesage_worker.tasks import (
    archives,
    concepts,
    embedding,
    explanation,
    fusions,
    imports,
    limits,
    models,
    morphometry,
    outlines,
    slides,
)
from slidesage_worker.work import Made, Work

_TASKS: dict[type[steps.Step], Callable[[Any, Work], Made]] = {
    steps.SimulateCohort: slides.simulate,
    UnpackSlides: archives.unpack_slides,
    steps.SurveySlide: slides.survey,
    steps.SurveyWithHest: slides.survey_with_hest,
    steps.RelinkSlide: slides.relink,
    steps.ImportFeatures: imports.features,
    steps.ImportModel: imports.model,
    steps.InstallEncoder: embedding.install,
    steps.PrepareEncoder: embedding.prepare,
    steps.EmbedSlide: embedding.embed,
    steps.ReadTerms: concepts.read_terms,
    steps.EmbedExamples: concepts.embed_examples,
    steps.FindProjection: concepts.find_projection,
    steps.CompareEncoders: concepts.compare,
    steps.IndexPatches: concepts.index_patches,
    limit_steps.KeepInAreas: limits.keep_in_areas,
    limit_steps.KeepByScore: limits.keep_by_score,
    limit_steps.KeepUnder: limits.keep_under,
    limit_steps.FindDirection: limits.find_direction,
    steps.TrainModel: models.train,
    steps.TrainOnShuffled: models.train_on_shuffled,
    steps.PredictHeldOut: models.predict,
    steps.ApplyModel: models.apply,
    steps.GatherAttended: explanation.gather,
    steps.ExplainModel: explanation.explain,
    morphometry_steps.ReadOutlines: outlines.read,
    morphometry_steps.FitOutlines: outlines.fit,
    morphometry_steps.TrainSegmenter: outlines.train,
    morphometry_steps.ImportSegmenter: outlines.take_segmenter,
    morphometry_steps.FindOutlines: outlines.find,
    morphometry_steps.CorrectOutlines: outlines.correct,
    morphometry_steps.MeasureSlide: morphometry.measure,
    morphometry_steps.TabulateSlides: morphometry.tabulate,
    morphometry_steps.ImportHandcrafted: morphometry.take_table,
    morphometry_steps.PrepareSlideEncoder: fusions.prepare_slide_encoder,
    morphometry_steps.EncodeSlide: fusions.encode_slide,
    morphometry_steps.PoolTiles: fusions.pool_tiles,
    morphometry_steps.CompareFeatures: fusions.compare_features,
}
_STEPS = {step.kind: step for step in _TASKS}

_log = logging.getLogger(__name__)


def run_job(site: Site, job_id: uuid.UUID, worker_id: uuid.UUID | None = None) -> None:
    held = jobs.claim(site, job_id, worker_id)
    if held is None:
        return
    out, about = site.scratch(held.key) / f"attempt-{held.attempt}", {"job": held.key, "attempt": held.attempt}
    try:
        _attempt(site, held, out)
        _log.info("A job is done.", extra=about)
    except ClaimLostError:
        _log.info("A job was cancelled, or has gone to another worker.", extra=about)
    except Exception as error:
        failure = failure_of(site, _STEPS.get(held.kind), error)
        level = logging.ERROR if failure and failure.cause == "unexpected" else logging.INFO
        _log.log(level, "A job failed." if failure else "A job goes back to its queue.", exc_info=True, extra=about)
        shutil.rmtree(out, ignore_errors=True)  # Even recording the failure takes room.
        room.release_reserve(site)
        patiently(lambda: jobs.give_up(site, held, failure))
    except BaseException:  # The worker is being stopped, through no fault of the job's.
        with suppress(SQLAlchemyError):
            jobs.give_up(site, held, None)
        raise
    finally:
        shutil.rmtree(out, ignore_errors=True)
    advance_all(site)


def _attempt(site: Site, held: jobs.Claim, out: Path) -> None:
    step, started = _STEPS[held.kind].model_validate(held.step), time.perf_counter()
    if room.is_full(site):
        raise SlideSageError(room.DISK_FULL)
    out.mkdir(parents=True)
    with Heartbeat(site, held) as heartbeat:
        made = _TASKS[type(step)](step, Work(site, out, out.parent, heartbeat.progress))
        for file in out.rglob("*.*"):
            flush_to_disk(file)
    seconds = time.perf_counter() - started - made.summary.get("loading_s", 0)
    patiently(lambda: site.database.engine.connect().close())  # Rather than lose the work while the database restarts.
    with site.writing() as db:
        if not jobs.publish(db, site, held, step, out, made.summary, seconds):
            raise ClaimLostError
        if made.on_publish:
            made.on_publish(db)
    shutil.rmtree(out.parent, ignore_errors=True)
