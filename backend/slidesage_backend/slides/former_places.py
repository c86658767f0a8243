"""Following a slide to where its content is now. Recipes and jobs keep the files as they were."""

from collections.abc import Sequence

from sqlalchemy import select

from slidesage_backend.artifacts.steps import FileState
from slidesage_backend.site import Site
from slidesage_backend.slides.tables import FormerPlace, Slide


def later_places(site: Site, files: Sequence[FileState]) -> list[list[FileState]]:
    """The present files of the slides that once had these, and still have the same content."""
    former = select(Slide).join(FormerPlace).filter_by(**files[0].model_dump())
    with site.reading() as db:
        return [slide.file_states for slide in db.scalars(former.where(FormerPlace.sha256 == Slide.sha256))]
