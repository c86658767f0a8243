"""The slides that the API has open."""

import threading
from functools import lru_cache

from slidesage.errors import SlideSageError
from slidesage.slides import reader
from slidesage_backend.artifacts.steps import FileState
from slidesage_backend.site import Site
from slidesage_backend.slides.files import open_slide, state_of
from slidesage_backend.slides.tables import Slide


def shown_slide(site: Site, slide: Slide) -> reader.Slide:
    """A file that has not passed its check, in a child process, could take the server down with it."""
    survey, files = slide.survey, tuple(slide.file_states)
    if not survey.width_px:
        raise SlideSageError(survey.problem or "The slide is still being checked. Try again in a moment.")
    if any(state_of(site, site.root / file.path) != file for file in files):
        return open_slide(site, files)  # Which says what has become of it.
    kept = _kept(site, files, slide.check_key)
    with kept.opening:  # A slide's first tiles are asked for together, and each would open it.
        kept.slide = kept.slide or open_slide(site, files)
        return kept.slide


class _Kept:
    def __init__(self) -> None:
        self.opening = threading.Lock()
        self.slide: reader.Slide | None = None


@lru_cache(maxsize=16)
def _kept(site: Site, files: tuple[FileState, ...], check_key: str) -> _Kept:
    """A slide that was checked again has another key, and so is opened afresh."""
    return _Kept()
