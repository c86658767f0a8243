"""From a start to a recipe. Once the files are checked, load the encoders. Once those are loaded, freeze the inputs."""

import uuid
from collections.abc import Sequence
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage_backend.analyses.checks import check_keys
from slidesage_backend.analyses.loading import loaded_by, loading_steps
from slidesage_backend.analyses.recipe import freeze
from slidesage_backend.analyses.selection import select_inputs
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import Step
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.jobs.waiting import Move
from slidesage_backend.outcomes.tables import OutcomeSet, OutcomeTable
from slidesage_backend.site import Site


def towards_recipe(site: Site, analysis_id: uuid.UUID) -> Move[Analysis]:
    """The inputs are those of one moment, and what changes after it marks the result as out of date."""
    with site.reading() as db:
        analysis = db.get_one(Analysis, analysis_id)
        unsettled = Job.state.in_(UNDER_WAY) | (Job.cause == "disk")
        if db.scalar(select(Job.id).where(Job.key.in_(check_keys(analysis)), unsettled).limit(1)):
            return _await_checks
        selection, files = select_inputs(db, analysis), _files_read(db, analysis)
        request = uuid.uuid5(analysis.id, str(analysis.started_at and analysis.started_at.timestamp()))
        steps = loading_steps(selection, request)
        found = jobs.jobs_by_key(db, (step.key for step in steps.values()))
        is_loaded = sum(job.state == "done" for job in found.values()) == len(steps)
        loaded = loaded_by(db, selection, steps) if is_loaded else {}
    try:
        recipe = freeze(analysis.cohort_id, selection, loaded)
    except SlideSageError as error:
        return partial(_refuse, error=error, files=files)
    if not is_loaded:
        return lambda db, analysis: _await_encoders(db, analysis, list(steps.values()))
    stored = recipe.model_dump(mode="json")

    def store(db: Session, analysis: Analysis) -> bool:
        """Not if a file that it rests on has gone, as in a purge, or another analysis has settled the precision."""
        if files <= _files_read(db, analysis) and loaded == loaded_by(db, selection, steps):
            analysis.recipe = stored
        return True

    return store


def _refuse(db: Session, analysis: Analysis, error: SlideSageError, files: set[str]) -> bool:
    """Unless a file has gone meanwhile, since the error may name a patient who has been purged."""
    if files <= _files_read(db, analysis):
        raise error
    return True


def _files_read(db: Session, analysis: Analysis) -> set[str]:
    """The keys of their checks, and the hash of the outcome table."""
    table = select(OutcomeTable.sha256).join(OutcomeSet).where(OutcomeSet.id == analysis.outcome_set_id)
    return {*db.scalars(check_keys(analysis)), *db.scalars(table)}


def _await_checks(db: Session, analysis: Analysis) -> bool:
    checks = select(Job).where(Job.key.in_(check_keys(analysis)))
    for job in db.scalars(checks.where(Job.cause == "disk")).all():  # To go on would leave out a sound slide.
        if not jobs.failed_before(job, analysis.started_at):
            raise SlideSageError(job.error)
        jobs.retry(db, job)
    last = db.scalar(checks.where(Job.state.in_(UNDER_WAY)).order_by(Job.turn.desc()).limit(1))
    analysis.waits_for = last.key if last else None
    return last is None


def _await_encoders(db: Session, analysis: Analysis, steps: Sequence[Step]) -> bool:
    analysis.encoder_keys = [step.key for step in steps]
    found = jobs.jobs_by_key(db, analysis.encoder_keys)
    loading = [found.get(step.key) or jobs.request(db, step, analysis.cohort_id) for step in steps]
    if error := next((job.error for job in loading if job.error), None):
        raise SlideSageError(error)
    analysis.waits_for = next((job.key for job in loading if job.state != "done"), None)
    return analysis.waits_for is None
