import uuid

from fastapi import APIRouter
from sqlalchemy import delete

from slidesage.encoders.catalogue import HEST_SEGMENTER
from slidesage.encoders.weights import check_available
from slidesage.errors import SlideSageError
from slidesage.slides.formats import SLIDE_SUFFIXES, find_files
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.usage import refuse_while_running
from slidesage_backend.artifacts.clean_up import clean_up
from slidesage_backend.cohorts.service import get_cohort
from slidesage_backend.encoders import hub_token
from slidesage_backend.folders.service import allowed_path, is_allowed
from slidesage_backend.slides import masks, service
from slidesage_backend.slides.files import look_at
from slidesage_backend.slides.schemas import ImportIn, ScaleIn, SegmenterIn, SlideOut, slide_out
from slidesage_backend.slides.tables import CohortSlide
from slidesage_backend.uploads.tables import Upload

router = APIRouter(tags=["Slides"])
router.include_router(masks.router)


@router.get("/cohorts/{cohort_id}/slides")
def list_slides(cohort_id: uuid.UUID, caller: Caller) -> list[SlideOut]:
    with caller.site.reading() as db:
        return [slide_out(slide) for slide in service.slides_of(db, get_cohort(db, caller.user_id, cohort_id).id)]


@router.post("/cohorts/{cohort_id}/slides")
def import_slides(cohort_id: uuid.UUID, body: ImportIn, caller: Caller) -> list[SlideOut]:
    """From the server's allowed folders. Files are read in place and never written to. A repeat adds nothing."""
    site, settings = caller.site, caller.site.settings
    paths = (path for given in body.paths for path in find_files(allowed_path(settings, given)))
    found = [look_at(site, path) for path in paths if is_allowed(settings, path)]
    if not found:
        raise SlideSageError(f"No slides were found there. Their names end in one of {', '.join(SLIDE_SUFFIXES)}.")
    with site.writing() as db:
        return [
            slide_out(slide) for slide in service.add_in_place(db, get_cohort(db, caller.user_id, cohort_id), found)
        ]


@router.delete("/cohorts/{cohort_id}/slides/{slide_id}", status_code=204)
def remove_slide(cohort_id: uuid.UUID, slide_id: uuid.UUID, caller: Caller) -> None:
    """An uploaded file is deleted. One that was imported in place stays."""
    with caller.site.writing() as db:
        cohort, slide = get_cohort(db, caller.user_id, cohort_id), service.get_slide(db, caller.user_id, slide_id)
        refuse_while_running(db, cohort.id)
        db.execute(delete(CohortSlide).where(CohortSlide.cohort_id == cohort.id, CohortSlide.slide_id == slide.id))
        db.execute(delete(Upload).where(Upload.cohort_id == cohort.id, Upload.id == slide.id))
    clean_up(caller.site)


@router.put("/cohorts/{cohort_id}/segmenter", status_code=204)
def choose_segmenter(cohort_id: uuid.UUID, body: SegmenterIn, caller: Caller) -> None:
    """The cohort's slides are checked again, and its analyses become out of date."""
    if body.segmenter == "hest":
        check_available(HEST_SEGMENTER, caller.site.settings.models_dir, hub_token.read(caller.site.settings))
    with caller.site.writing() as db:
        service.use_segmenter(db, get_cohort(db, caller.user_id, cohort_id), body.segmenter)


@router.get("/slides/{slide_id}")
def get_slide(slide_id: uuid.UUID, caller: Caller) -> SlideOut:
    with caller.site.reading() as db:
        return slide_out(service.get_slide(db, caller.user_id, slide_id))


@router.put("/slides/{slide_id}/scale")
def set_scale(slide_id: uuid.UUID, body: ScaleIn, caller: Caller) -> SlideOut:
    """The slide is checked again, and analyses that used another scale become out of date."""
    with caller.site.writing() as db:
        slide = service.get_slide(db, caller.user_id, slide_id)
        slide.typed_mpp = body.mpp
        service.survey_again(db, slide, service.current_files(caller.site, slide))
        return slide_out(slide)


@router.post("/slides/{slide_id}/check")
def check_again(slide_id: uuid.UUID, caller: Caller) -> SlideOut:
    """For a file that was missing, or has been replaced."""
    with caller.site.writing() as db:
        slide = service.get_slide(db, caller.user_id, slide_id)
        service.survey_again(db, slide, service.current_files(caller.site, slide))
        return slide_out(slide)
