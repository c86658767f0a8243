import uuid
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import SegmenterError
from slidesage.outcomes.matching import candidate_owners
from slidesage.segmentation.cards import Settings
from slidesage_backend.artifacts.morphometry_steps import ImportSegmenter, TrainSegmenter
from slidesage_backend.artifacts.steps import Step
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.jobs.service import check_again, ensure, jobs_by_key
from slidesage_backend.outcomes.service import mapping_of, outcomes_of
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.outlines.service import outlined, outlines_of
from slidesage_backend.segmenters.tables import SavedSegmenter
from slidesage_backend.site import Site
from slidesage_backend.slides.files import state_of


def get_segmenter(db: Session, user_id: uuid.UUID, segmenter_id: uuid.UUID) -> SavedSegmenter:
    if (found := db.scalar(select(SavedSegmenter).filter_by(id=segmenter_id, owner_id=user_id))) is None:
        raise NotFoundError("segmenter")
    return found


def train(db: Session, cohort_id: uuid.UUID, segmenter: SavedSegmenter, settings: Settings) -> SavedSegmenter:
    """On the cohort's slides that have a region marked complete. Their outlines must have been fitted."""
    (cohort := outlines_of(db, cohort_id)).require_ready()
    fits = {step.key: step for step in cohort.fits.values()}
    if any(job.state in ("queued", "running") for job in jobs_by_key(db, fits).values()):
        raise ConflictError("Some outlines are still being checked. Try again once they are through.")
    slides = [fits[key] for key, found in sorted(outlined(db, list(fits)).items()) if found.complete_regions]
    if not slides:
        raise SegmenterError(
            "No region is marked complete. On a few slides, draw a region in a layer of its own, outline every "
            "structure inside it, and give that layer the class 'complete'."
        )
    slides.sort(key=lambda slide: slide.name)
    patients = _patients(db, cohort_id, [slide.name for slide in slides])
    step = TrainSegmenter(request=segmenter.id, slides=slides, patients=patients, settings=settings)
    segmenter.outline_keys = step.inputs
    _check_by(db, segmenter, step)
    return segmenter


def take_from(db: Session, site: Site, segmenter: SavedSegmenter, path: Path) -> SavedSegmenter:
    """A job checks the file and keeps a copy of it."""
    _check_by(db, segmenter, ImportSegmenter(request=segmenter.id, file=state_of(site, path)))
    return segmenter


def _check_by(db: Session, segmenter: SavedSegmenter, step: Step) -> None:
    """The same step again, as when a command is run twice, is resumed or found done."""
    if jobs_by_key(db, [step.key]):
        ensure(db, step)
        segmenter.check_key = step.key
    else:
        check_again(db, segmenter, step)


def _patients(db: Session, cohort_id: uuid.UUID, slides: list[str]) -> dict[str, str]:
    """As far as the cohort's outcomes tell, so that a patient's slides are held out together."""
    patients: dict[str, str] = {}
    for outcome_set in all_within(db, cohort_id, OutcomeSet):
        owners = candidate_owners(slides, outcomes_of(db, outcome_set), mapping_of(outcome_set).slide is not None)
        patients |= {slide: found[0] for slide, found in owners.items() if found}
    return patients
