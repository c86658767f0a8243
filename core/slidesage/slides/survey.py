"""The first look at a slide: whether it opens, its scale, and its tissue."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from slidesage.arrays import Flags, Pixels
from slidesage.errors import SlideError
from slidesage.progress import Progress, part_of, unwatched
from slidesage.slides.checking import first_open
from slidesage.slides.morphology import stretched
from slidesage.slides.reader import Slide, resized
from slidesage.slides.scale import Stated, declared_scale, stated_scales
from slidesage.slides.scanner import scanner_of
from slidesage.slides.tissue import MASK_MPP, USUAL, Tissue, TissueSettings, find_tissue

Status = Literal["ok", "needs_scale", "no_tissue", "unreadable"]
Segmenter = Callable[[Slide, float, Progress], Flags]
"""A slide and its scale to a mask that is stretched over all of it."""

_THUMBNAIL_PX = 512
_CONTACT_PX = 768
_MOST_MASK_PIXELS = 24_000_000
_OUTLINE = (0, 140, 110)
_INK_STRIPES = (255, 212, 59)
_SHADE = 0.72


@dataclass(frozen=True)
class Survey:
    status: Status
    problem: str | None = None
    width_px: int | None = None
    height_px: int | None = None
    mpp: float | None = None
    tissue_mm2: float | None = None
    ink_mm2: float | None = None
    """What was left out as pen."""
    mask: Flags | None = None
    """Stretched over the whole slide."""
    thumbnail: Pixels | None = None
    """From the pyramid. Label and macro images, which can name the patient, are never read."""
    contact_print: Pixels | None = None
    """The slide with its tissue outlined, its pen striped, and the rest shaded."""
    scanner: str | None = None
    origin_px: tuple[int, int] = (0, 0)
    """The corner of the scanned area."""
    stated_mpp: dict[Stated, float] = field(default_factory=dict)
    scale_doubt: str | None = None
    """Why the file's own scale is not believed, also where another was given."""
    damaged_share: float = 0.0


def survey_slide(
    path: Path,
    mpp: float | None = None,
    if_unstated_mpp: float | None = None,
    segment: Segmenter | TissueSettings = USUAL,
    progress: Progress = unwatched,
    pyramid: Path | None = None,
) -> Survey:
    """Never raises for a bad file: the status says what is wrong.

    `mpp` overrides the file's own scale. `if_unstated_mpp` is used only where the file has none that can be believed.
    Tissue is found by its colour, unless `segment` is a function. `pyramid` is as for `first_open`.
    """
    try:
        slide = first_open(path, pyramid, part_of(progress, 0, 0.5))
        declared, doubt = declared_scale(slide.properties)
        found = _survey(slide, mpp or declared or if_unstated_mpp, doubt, segment, part_of(progress, 0.5, 1))
    except SlideError as error:
        return Survey("unreadable", str(error))
    return replace(
        found,
        width_px=slide.width_px,
        height_px=slide.height_px,
        scanner=scanner_of(slide.properties),
        origin_px=(int(slide.bounds.x_px), int(slide.bounds.y_px)),
        stated_mpp=stated_scales(slide.properties),
        scale_doubt=doubt,
        damaged_share=slide.damaged_share,
    )


def _survey(
    slide: Slide, mpp: float | None, why_no_scale: str | None, segment: Segmenter | TissueSettings, progress: Progress
) -> Survey:
    width, height = slide.width_px, slide.height_px
    to_thumbnail, to_contact = (max(1, width / side, height / side) for side in (_THUMBNAIL_PX, _CONTACT_PX))
    if mpp is None:
        thumbnail = slide.in_srgb(slide.overview(*_reduced(slide, to_thumbnail), progress))
        return Survey("needs_scale", why_no_scale, thumbnail=thumbnail)

    if isinstance(segment, TissueSettings):
        to_mask = max(1, MASK_MPP / mpp, math.sqrt(width * height / _MOST_MASK_PIXELS))
        overview = slide.overview(*_reduced(slide, min(to_mask, to_contact)), progress)
        tissue = find_tissue(resized(overview, *_reduced(slide, to_mask)), mpp * to_mask, segment)
    else:
        overview, mask = slide.overview(*_reduced(slide, to_contact)), segment(slide, mpp, progress)
        tissue = Tissue(mask, np.zeros_like(mask))
    picture = slide.in_srgb(resized(overview, *_reduced(slide, to_contact)))
    slide_mm2 = width * height * (mpp / 1000) ** 2
    tissue_mm2, ink_mm2 = (float(part.mean()) * slide_mm2 for part in (tissue.mask, tissue.ink))
    return Survey(
        "ok" if tissue_mm2 else "no_tissue",
        None if tissue_mm2 else "No tissue was found on the slide.",
        mpp=mpp,
        tissue_mm2=tissue_mm2,
        ink_mm2=ink_mm2,
        mask=tissue.mask,
        thumbnail=resized(picture, *_reduced(slide, to_thumbnail)),
        contact_print=_marked(picture, tissue),
    )


def _reduced(slide: Slide, downsample: float) -> tuple[int, int]:
    return max(1, round(slide.width_px / downsample)), max(1, round(slide.height_px / downsample))


def _marked(picture: Pixels, tissue: Tissue) -> Pixels:
    inside, ink = stretched(tissue.mask, picture.shape), stretched(tissue.ink, picture.shape)
    marked = cv2.copyTo(picture, inside.astype(np.uint8), cv2.convertScaleAbs(picture, alpha=_SHADE))
    rows, columns = np.nonzero(ink)
    is_stripe = (rows + columns) % 16 < 6
    marked[rows[is_stripe], columns[is_stripe]] = _INK_STRIPES
    contours, _ = cv2.findContours(inside.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return np.asarray(cv2.drawContours(marked, contours, -1, _OUTLINE, 2, cv2.LINE_AA), np.uint8)
