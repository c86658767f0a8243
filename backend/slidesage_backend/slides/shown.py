"""The slides that the API has open."""

import uuid
from collections.abc import Callable
from functools import lru_cache, partial

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.slides import reader
from slidesage_backend.artifacts.steps import FileState
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.caching import Budget
from slidesage_backend.database import prepared
from slidesage_backend.errors import NotFoundError
from slidesage_backend.jobs.tables import Job
from slidesage_backend.site import Site
from slidesage_backend.slides.files import open_slide, state_of
from slidesage_backend.slides.service import visible_slide
from slidesage_backend.slides.tables import Slide, SlideFile, survey_of

_HANDLE_BYTES = 1_000_000
_PIXELS_PER_BYTE = 3_000
"""Of the index of a file's tiles, which is most of what an open slide holds."""

_OPEN = Budget(64_000_000, lambda slide: _HANDLE_BYTES + slide.width_px * slide.height_px // _PIXELS_PER_BYTE)


def shown_slide(site: Site, slide: Slide) -> reader.Slide:
    return _shown(site, tuple(slide.file_states), slide.check_key)


async def shown_to(site: Site, user_id: uuid.UUID, slide_id: uuid.UUID) -> Callable[[], reader.Slide]:
    """It runs for every tile. What it returns touches the disk, and is for a thread to call."""
    return partial(_shown, site, *await site.database.glance(_visible_files, user_id, slide_id))


def _visible_files(db: Session, user_id: uuid.UUID, slide_id: uuid.UUID) -> tuple[tuple[FileState, ...], str]:
    if not (rows := db.execute(_files_query(user_id, slide_id)).all()):
        raise NotFoundError("slide")
    return tuple(map(FileState.model_validate, rows)), rows[0].check_key


@lru_cache(maxsize=128)
def _files_query(user_id: uuid.UUID, slide_id: uuid.UUID) -> Select[str, str, int, int]:
    """Putting it together takes longer than running it."""
    files = visible_slide(user_id, slide_id).join(SlideFile).order_by(SlideFile.position)
    columns = Slide.check_key, SlideFile.path, SlideFile.size_bytes, SlideFile.modified_ns
    return prepared(files.with_only_columns(*columns))


def _shown(site: Site, files: tuple[FileState, ...], check_key: str) -> reader.Slide:
    if all(state_of(site, site.root / file.path) == file for file in files):
        return _kept_open(site, files, check_key)
    return _opened(site, files, check_key)  # Which says what has become of it.


def _opened(site: Site, files: tuple[FileState, ...], check_key: str) -> reader.Slide:
    """A file that has not passed its check, in a child process, could take the server down with it."""
    with site.reading() as db:
        summary = db.scalar(select(Artifact.summary).where(Artifact.key == check_key))
        survey = survey_of(summary, db.scalar(select(Job.error).where(Job.key == check_key)))
    if not survey.width_px:
        raise SlideSageError(survey.problem or "The slide is still being checked. Try again in a moment.")
    return open_slide(site, files)


_kept_open = _OPEN.kept(_opened)
"""A slide that was checked again has another key, and so is opened afresh."""
