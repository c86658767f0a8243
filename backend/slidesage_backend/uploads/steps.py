"""The job that an uploaded archive waits for."""

import uuid
from pathlib import Path

from slidesage.slides.formats import ARCHIVE_SUFFIXES, suffix_among
from slidesage_backend.artifacts.steps import FileState, Step


class UnpackSlides(Step):
    """The check of a slide that stands in for an archive. It ends with the archive's slides in that one's place."""

    kind, queue = "unpacking", "checks"

    request: uuid.UUID
    slide_id: uuid.UUID
    archive: FileState


def is_uploaded_archive(file: FileState) -> bool:
    return bool(suffix_among(file.path, ARCHIVE_SUFFIXES)) and not Path(file.path).is_absolute()
