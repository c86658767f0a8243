"""Adding files of outlines to a cohort."""

import uuid
from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.files import written_whole
from slidesage.outlines.reading import OUTLINE_SUFFIXES
from slidesage.slides.formats import find_files
from slidesage_backend.artifacts.morphometry_steps import ReadOutlines
from slidesage_backend.artifacts.steps import FileState
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.jobs.service import check_again
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.site import Site
from slidesage_backend.slides.files import state_of
from slidesage_backend.slides.service import slides_of


def store_upload(site: Site, cohort_id: uuid.UUID, content: bytes) -> FileState:
    """Under a name of ours, in the cohort's folder, which goes when the cohort does."""
    with written_whole(path := site.cohort(cohort_id) / "morphometry" / str(uuid.uuid4())) as temporary:
        temporary.write_bytes(content)
    return state_of(site, path)


def discard_upload(site: Site, stored_path: str) -> None:
    """A file that was read in place is never touched."""
    if not Path(stored_path).is_absolute():
        (site.root / stored_path).unlink(missing_ok=True)


def add_upload(db: Session, site: Site, cohort_id: uuid.UUID, name: str, state: FileState) -> None:
    """It takes the place of a file of the same name: outlines are corrected and exported again."""
    if earlier := db.scalar(select(OutlineFile).filter_by(cohort_id=cohort_id, name=name)):
        discard_upload(site, earlier.file["path"])
    _read(db, earlier or OutlineFile(cohort_id=cohort_id, name=name), state)


def find_outline_files(site: Site, paths: Iterable[Path]) -> list[FileState]:
    return [state_of(site, file) for path in paths for file in find_files(path, OUTLINE_SUFFIXES)]


def add_in_place(db: Session, cohort_id: uuid.UUID, found: Iterable[FileState]) -> list[OutlineFile]:
    """A file is read again only if it has changed, or was refused. A TIFF that is one of the slides is no mask."""
    known = {file.file["path"]: file for file in all_within(db, cohort_id, OutlineFile)}
    slides, files = {slide.files[0].path for slide in slides_of(db, cohort_id)}, []
    for state in dict.fromkeys(state for state in found if state.path not in slides):
        files.append(file := known.get(state.path) or OutlineFile(cohort_id=cohort_id, name=Path(state.path).name))
        if file.file != state.model_dump() or file.check_error:
            _read(db, file, state)
    return files


def _read(db: Session, file: OutlineFile, state: FileState) -> None:
    file.file = state.model_dump()
    check_again(db, file, ReadOutlines(request=uuid.uuid4(), file=state, name=file.name))
