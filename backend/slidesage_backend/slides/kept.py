"""What a clean-up must leave for the slides that are registered."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.artifacts.steps import FileState, RelinkSlide
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.site import Site
from slidesage_backend.slides.files import pyramid_path
from slidesage_backend.slides.tables import FormerPlace, Slide


def known_contents(db: Session) -> set[str | None]:
    """The hash of each slide. One whose files have yet to be read again may turn out to be what it was."""
    former = select(FormerPlace.sha256).join(Slide).where(Slide.sha256.is_(None))
    return {*db.scalars(select(Slide.sha256).where(Slide.sha256.is_not(None))), *db.scalars(former)}


def pyramids_in_use(db: Session, site: Site) -> set[str]:
    """The folders' names. Finished work opens a slide at its former place, for as long as it is there too."""
    former = db.scalars(select(FormerPlace).join(Slide).where(FormerPlace.sha256 == Slide.sha256))
    comparing = db.scalars(select(Job.step).where(Job.kind == RelinkSlide.kind, Job.state.in_(UNDER_WAY)))
    places = [
        *(slide.file_states for slide in db.scalars(select(Slide))),
        *([FileState.model_validate(place)] for place in former),
        *(files for step in comparing for files in RelinkSlide.model_validate(step).candidates),
    ]
    return {pyramid_path(site, files).name for files in places}
