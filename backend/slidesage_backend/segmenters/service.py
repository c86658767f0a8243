import uuid
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import SegmenterError
from slidesage.outcomes.matching import candidate_owners
from slidesage.segmentation.cards import Settings
from slidesage_backend.analyses.sources import Scan
from slidesage_backend.artifacts.morphometry_steps import FitOutlines, ImportSegmenter, TrainSegmenter
from slidesage_backend.artifacts.steps import Step
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.jobs.service import check_again, ensure, jobs_by_key
from slidesage_backend.jobs.tables import UNDER_WAY
from slidesage_backend.outcomes.service import mapping_of, outcomes_of
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.outlines.service import on_slide, outlined, outlines_of
from slidesage_backend.regions.service import corrections_in
from slidesage_backend.segmenters.tables import SavedSegmenter
from slidesage_backend.site import Site
from slidesage_backend.slides.files import state_of


def get_segmenter(db: Session, user_id: uuid.UUID, segmenter_id: uuid.UUID) -> SavedSegmenter:
    if (found := db.scalar(select(SavedSegmenter).filter_by(id=segmenter_id, owner_id=user_id))) is None:
        raise NotFoundError("segmenter")
    return found


def train(db: Session, cohort_id: uuid.UUID, segmenter: SavedSegmenter, settings: Settings) -> SavedSegmenter:
    """On the cohort's slides that have a complete region or corrections. Their outlines must have been fitted."""
    (cohort := outlines_of(db, cohort_id)).require_ready()
    keys = [step.key for step in cohort.fits.values()]
    if any(job.state in UNDER_WAY for job in jobs_by_key(db, keys).values()):
        raise ConflictError("Some outlines are still being checked. Try again once they are through.")
    fitted, made = outlined(db, keys), corrections_in(db, cohort_id)
    filed, slides, complete = set(cohort.slide_of.values()), [], 0
    for slide in cohort.slides:
        if not isinstance(scan := cohort.scans[slide.id], Scan):
            continue
        fit = cohort.fits.get(slide.id) or FitOutlines(drawn=[], classes={}, **on_slide(slide.name, scan))
        found, own = fitted.get(fit.key), made.get(slide.id)
        if own and slide in filed and (found is None or found.problem):
            raise SegmenterError(f"'{slide.name}' has a file of outlines that cannot be used. Replace or remove it.")
        if own or (found and found.complete_regions):
            slides.append(fit)
            complete += bool((found and found.complete_regions) or (own and own.complete))
    if not complete:
        raise SegmenterError(
            "No region is marked complete. On a few slides, draw a complete region and outline every structure "
            "inside it, in the viewer or in a layer with the class 'complete'."
        )
    slides.sort(key=lambda slide: slide.name)
    step = TrainSegmenter(
        request=segmenter.id,
        slides=slides,
        corrections={slide.name: made[slide.id] for slide in cohort.slides if slide.id in made},
        patients=_patients(db, cohort_id, [slide.name for slide in slides]),
        settings=settings,
    )
    segmenter.outline_keys, segmenter.trained_in = step.inputs, cohort_id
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
