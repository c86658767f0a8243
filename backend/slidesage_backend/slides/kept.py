"""What a clean-up must leave for the slides that are registered."""

import uuid
from collections import defaultdict

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from slidesage_backend.artifacts.steps import FileState, RelinkSlide
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.site import Site
from slidesage_backend.slides.files import pyramid_path
from slidesage_backend.slides.tables import CohortSlide, FormerPlace, Slide, SlideFile


def known_contents(db: Session) -> set[tuple[str | None, str | None]]:
    """The hash of each slide, and whose its features are. One that has yet to be read again may be what it was."""
    whose = func.coalesce(Slide.features_of, Cohort.features_of)
    slides = select(Slide.sha256, whose).select_from(Slide).join(CohortSlide).join(Cohort)
    former = slides.join(FormerPlace, FormerPlace.slide_id == Slide.id).where(Slide.sha256.is_(None))
    found = (*db.execute(slides), *db.execute(former.with_only_columns(FormerPlace.sha256, whose)))
    return {(sha256, str(owner) if owner else None) for sha256, owner in found}


def pyramids_in_use(db: Session, site: Site) -> set[str]:
    """The folders' names. Finished work opens a slide at its former place, for as long as it is there too."""
    columns = SlideFile.slide_id, SlideFile.path, SlideFile.size_bytes, SlideFile.modified_ns
    present = defaultdict[uuid.UUID, list[FileState]](list)
    for row in db.execute(select(*columns).order_by(SlideFile.position)):
        present[row.slide_id].append(FileState.model_validate(row))
    former = db.scalars(select(FormerPlace).join(Slide).where(FormerPlace.sha256 == Slide.sha256))
    comparing = db.scalars(select(Job.step).where(Job.kind == RelinkSlide.kind, Job.state.in_(UNDER_WAY)))
    places = [
        *present.values(),
        *([FileState.model_validate(place)] for place in former),
        *(files for step in comparing for files in RelinkSlide.model_validate(step).candidates),
    ]
    return {pyramid_path(site, files).name for files in places}
