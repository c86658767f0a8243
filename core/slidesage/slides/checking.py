"""The first open of a slide's file, which happens in a child process."""

from functools import partial
from pathlib import Path

from slidesage.progress import Progress, unwatched
from slidesage.slides.isolation import isolated
from slidesage.slides.reader import Box, Slide


def first_open(path: Path, pyramid: Path | None = None, progress: Progress = unwatched) -> Slide:
    """The slide, once a child process has read from it and come to no harm. Otherwise a `SlideError` says why not."""
    isolated(partial(_check, path), progress)
    return Slide(path, pyramid)


def _check(path: Path, progress: Progress) -> None:
    Slide(path).read(Box(0, 0, 1, 1), 1, 1)
