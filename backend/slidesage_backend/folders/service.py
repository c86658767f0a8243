"""Which of the server's paths a request may name."""

import os
from collections.abc import Iterable
from pathlib import Path

from slidesage.errors import SlideSageError
from slidesage.slides.finding import Found, find_slides
from slidesage_backend.errors import ForbiddenError, NotFoundError
from slidesage_backend.settings import Settings


def is_allowed(settings: Settings, path: Path) -> bool:
    """Judged by where links lead. The data folder is closed, since its files go when their cohort does."""
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(root) for root in settings.readable_folders) and not real.is_relative_to(
        settings.data_dir
    )


def allowed_path(settings: Settings, given: str) -> Path:
    path = Path(os.path.normpath(given))
    if "\0" in given or not path.is_absolute() or not is_allowed(settings, path):
        raise ForbiddenError(
            "That path is outside the folders that this server may read. Add it to SLIDESAGE_SLIDE_FOLDERS."
        )
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        raise NotFoundError("file or folder")
    return path


def allowed_slides(settings: Settings, given: Iterable[str]) -> Found:
    """The slides among these files and folders. There is at least one, and none has a part that links elsewhere."""
    found = find_slides(*(allowed_path(settings, path) for path in given))
    outside = {
        path: "It links to a place outside the folders that this server may read."
        for path, files in found.files.items()
        if not all(is_allowed(settings, file) for file in files)
    }
    found = Found({path: f for path, f in found.files.items() if path not in outside}, found.passed_over | outside)
    if not found.slides:
        raise SlideSageError(f"No slides were found there. {found.why_none}")
    return found
