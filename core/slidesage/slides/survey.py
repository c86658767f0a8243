"""The first look at a slide: whether it opens, its scale, and its tissue."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from slidesage.arrays import Flags, Pixels
from slidesage.errors import SlideError
from slidesage.progress import Progress, unwatched
from slidesage.slides.reader import Slide, resized
from slidesage.slides.scale import declared_scale
from slidesage.slides.scanner import scanner_of
from slidesage.slides.tissue import MASK_MPP, tissue_mask

Status = Literal["ok", "needs_scale", "no_tissue", "unreadable"]
Segmenter = Callable[[Slide, float, Progress], Flags]
"""A slide and its scale to a mask that is stretched over all of it."""

_THUMBNAIL_PX = 512
_MOST_MASK_PIXELS = 24_000_000
_OUTLINE = (0, 140, 110)


@dataclass(frozen=True)
class Survey:
    status: Status
    problem: str | None = None
    width_px: int | None = None
    height_px: int | None = None
    mpp: float | None = None
    tissue_mm2: float | None = None
    mask: Flags | None = None
    """Stretched over the whole slide."""
    thumbnail: Pixels | None = None
    """From the pyramid, with the mask outlined. Label and macro images, which can name the patient, are never read."""
    scanner: str | None = None
    origin_px: tuple[int, int] = (0, 0)
    """The corner of the scanned area."""


def survey_slide(
    path: Path,
    mpp: float | None = None,
    if_unstated_mpp: float | None = None,
    segment: Segmenter | None = None,
    progress: Progress = unwatched,
) -> Survey:
    """Never raises for a bad file: the status says what is wrong.

    `mpp` overrides the file's own scale. `if_unstated_mpp` is used only where the file has none that can be believed.
    Tissue is found by its colour, unless `segment` is given.
    """
    try:
        slide = Slide(path)
        declared, problem = declared_scale(slide.properties)
        found = _survey(slide, mpp or declared or if_unstated_mpp, problem, segment, progress)
        origin_px = int(slide.bounds.x_px), int(slide.bounds.y_px)
        return replace(found, scanner=scanner_of(slide.properties), origin_px=origin_px)
    except SlideError as error:
        return Survey("unreadable", str(error))


def _survey(
    slide: Slide, mpp: float | None, why_no_scale: str | None, segment: Segmenter | None, progress: Progress
) -> Survey:
    width, height = slide.width_px, slide.height_px
    to_thumbnail = max(1, width / _THUMBNAIL_PX, height / _THUMBNAIL_PX)
    if mpp is None:
        thumbnail = slide.overview(*_reduced(slide, to_thumbnail), progress)
        return Survey("needs_scale", why_no_scale, width, height, thumbnail=thumbnail)

    to_mask = max(1, MASK_MPP / mpp, math.sqrt(width * height / _MOST_MASK_PIXELS))
    if segment:
        overview, mask = slide.overview(*_reduced(slide, to_thumbnail)), segment(slide, mpp, progress)
    else:
        overview = slide.overview(*_reduced(slide, min(to_mask, to_thumbnail)), progress)
        mask = tissue_mask(resized(overview, *_reduced(slide, to_mask)), mpp * to_mask)
    thumbnail = _outlined(resized(overview, *_reduced(slide, to_thumbnail)), mask)
    tissue_mm2 = float(mask.mean()) * width * height * (mpp / 1000) ** 2
    if not tissue_mm2:
        return Survey("no_tissue", "No tissue was found on the slide.", width, height, mpp, 0.0, mask, thumbnail)
    return Survey("ok", None, width, height, mpp, tissue_mm2, mask, thumbnail)


def _reduced(slide: Slide, downsample: float) -> tuple[int, int]:
    return max(1, round(slide.width_px / downsample)), max(1, round(slide.height_px / downsample))


def _outlined(thumbnail: Pixels, mask: Flags) -> Pixels:
    height, width = thumbnail.shape[:2]
    inside = resized(mask.astype(np.uint8) * np.uint8(255), width, height) > 127
    contours, _ = cv2.findContours(inside.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return np.asarray(cv2.drawContours(thumbnail.copy(), contours, -1, _OUTLINE, 2, cv2.LINE_AA), np.uint8)
