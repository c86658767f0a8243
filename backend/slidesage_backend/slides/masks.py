"""Routes that show where tissue was found, and change how."""

import io
import uuid
from dataclasses import asdict

from fastapi import APIRouter, Response
from PIL import Image

from slidesage.encoders.catalogue import HEST_SEGMENTER
from slidesage.encoders.weights import check_available
from slidesage.slides.tissue import TissueSettings
from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.files import CONTACT_PRINT, MASK
from slidesage_backend.cohorts.service import get_cohort
from slidesage_backend.encoders import hub_token
from slidesage_backend.slides import service
from slidesage_backend.slides.glimpses import Pictures
from slidesage_backend.slides.images import Jpeg, cached_jpeg
from slidesage_backend.slides.schemas import SegmenterIn, TissueIn

router = APIRouter()

_LONGEST_SIDE_PX = 4096
"""What every graphics card takes as one texture."""


class Png(Response):
    media_type = "image/png"


@router.get("/slides/{slide_id}/mask", response_class=Png)
def get_mask(picture: Pictures) -> Png:
    """To be stretched over the whole slide. Tissue is opaque white, and the rest is transparent."""
    with Image.open(picture(MASK, "tissue mask")) as mask:
        mask.thumbnail((_LONGEST_SIDE_PX, _LONGEST_SIDE_PX), Image.Resampling.NEAREST, reducing_gap=None)
        mask.save(png := io.BytesIO(), "PNG", transparency=0)
    return Png(png.getvalue(), headers={"Cache-Control": "private, max-age=3600"})


@router.get("/slides/{slide_id}/contact-print", response_class=Jpeg)
def get_contact_print(picture: Pictures) -> Jpeg:
    """The slide with its tissue outlined, its pen striped, and the rest shaded."""
    return cached_jpeg(picture(CONTACT_PRINT, "tissue mask").read_bytes())


@router.put("/cohorts/{cohort_id}/segmenter", status_code=204)
def choose_segmenter(cohort_id: uuid.UUID, body: SegmenterIn, caller: Caller) -> None:
    """The cohort's slides are checked again, and its analyses become out of date."""
    if body.segmenter == "hest":
        check_available(HEST_SEGMENTER, caller.site.settings.models_dir, hub_token.read(caller.site.settings))
    with caller.site.writing() as db:
        service.use_segmenter(db, get_cohort(db, caller.user_id, cohort_id), body.segmenter)


@router.put("/cohorts/{cohort_id}/tissue", status_code=204)
def set_cohorts_tissue(cohort_id: uuid.UUID, body: TissueSettings, caller: Caller) -> None:
    """For the slides that have no settings of their own, and for those that are added later."""
    with caller.site.writing() as db:
        cohort = get_cohort(db, caller.user_id, cohort_id)
        cohort.tissue = asdict(body)
        following = [slide for slide in service.slides_of(db, cohort.id) if not slide.has_own_tissue]
        service.use_tissue_settings(db, following, body, own=False)


@router.put("/cohorts/{cohort_id}/slides/tissue", status_code=204)
def set_slides_tissue(cohort_id: uuid.UUID, body: TissueIn, caller: Caller) -> None:
    with caller.site.writing() as db:
        cohort = get_cohort(db, caller.user_id, cohort_id)
        slides, settings = service.slides_among(db, cohort.id, body.slide_ids), TissueSettings(**cohort.tissue or {})
        service.use_tissue_settings(db, slides, body.settings or settings, own=body.settings is not None)
