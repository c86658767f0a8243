import uuid

from fastapi import APIRouter
from sqlalchemy import func, select

from slidesage.errors import SlideSageError
from slidesage.wording import listed
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.usage import refuse_while_running
from slidesage_backend.artifacts.steps import FileState
from slidesage_backend.audit.service import name_new_slides
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts.service import get_cohort
from slidesage_backend.folders.service import allowed_slides
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.paging import Paging
from slidesage_backend.schema import Instant
from slidesage_backend.site import Site
from slidesage_backend.slides import masks, relinking, scales, service
from slidesage_backend.slides.files import state_of
from slidesage_backend.slides.flags import Flag, flags_of
from slidesage_backend.slides.listing import slide_out, slides_out
from slidesage_backend.slides.schemas import Chosen, ImportIn, RelinkIn, Relinking, SlideChanges, SlideOut
from slidesage_backend.slides.tables import Slide

router = APIRouter(tags=["Slides"])
router.include_router(masks.router)
router.include_router(scales.router)


@router.get("/cohorts/{cohort_id}/slides")
def list_slides(cohort_id: uuid.UUID, caller: Caller, page: Paging) -> list[SlideOut]:
    with caller.site.reading() as db:
        every = service.of_cohort(get_cohort(db, caller.user_id, cohort_id).id)
        wanted = page.cut(db, every.with_only_columns(Slide.id).order_by(Slide.name, Slide.id))
        return slides_out(db, select(Slide).where(Slide.id.in_(wanted)))


@router.get("/cohorts/{cohort_id}/slides/changes")
def list_changes(cohort_id: uuid.UUID, since: Instant, caller: Caller) -> SlideChanges:
    """For keeping a long list fresh. `since` is the latest `changed_at` that is known."""
    with caller.site.reading() as db:
        every = service.of_cohort(get_cohort(db, caller.user_id, cohort_id).id)
        counts = func.count(), func.count().filter(Job.state.in_(UNDER_WAY))
        slides, checking = db.execute(every.join(Job, Job.key == Slide.check_key).with_only_columns(*counts)).one()
        changed = slides_out(db, every.where((Slide.changed_at > since) | (Job.failed_at > since)))
    return SlideChanges(changed=changed, slides=slides, checking=checking)


@router.get("/cohorts/{cohort_id}/slides/flags")
def list_flags(cohort_id: uuid.UUID, caller: Caller) -> list[Flag]:
    """Files that have moved or changed, copies, and unusual scales."""
    with caller.site.reading() as db:
        get_cohort(db, caller.user_id, cohort_id)
    return flags_of(caller.site, cohort_id)


@router.post("/cohorts/{cohort_id}/slides")
def import_slides(cohort_id: uuid.UUID, body: ImportIn, caller: Caller) -> list[SlideOut]:
    """From the server's allowed folders. Files are read in place and never written to. A repeat adds nothing."""
    found = _found(caller.site, body.paths)
    with caller.site.writing() as db:
        slides = service.add_in_place(db, get_cohort(db, caller.user_id, cohort_id), found)
        name_new_slides([slide.id for slide in slides])
        by_id = {slide.id: slide for slide in slides_out(db, service.of_cohort(cohort_id))}
    return [by_id[slide.id] for slide in slides]


@router.post("/cohorts/{cohort_id}/slides/relink")
def relink_slides(cohort_id: uuid.UUID, body: RelinkIn, caller: Caller) -> Relinking:
    """Looks there for these slides' files. A slide is flagged as `comparing` until its content has been matched."""
    found = _found(caller.site, body.paths)
    with caller.site.writing() as db:
        slides = service.slides_among(db, get_cohort(db, caller.user_id, cohort_id).id, body.slide_ids)
        if uploaded := [slide.name for slide in slides if not slide.in_place]:
            raise SlideSageError(f"Uploaded slides stay in the data folder: {listed(uploaded)}. Choose only others.")
        lost = [slide.name for slide in relinking.point_to(db, slides, found)]
        if len(lost) == len(slides):
            raise SlideSageError(f"No file there is the same as {listed(lost)}: their sizes differ. Look elsewhere.")
    return Relinking(not_found=lost)


@router.post("/cohorts/{cohort_id}/slides/check", status_code=204)
def check_slides(cohort_id: uuid.UUID, body: Chosen, caller: Caller) -> None:
    """Each file is taken as it is now."""
    with caller.site.reading() as db:
        slides = service.slides_among(db, get_cohort(db, caller.user_id, cohort_id).id, body.slide_ids)
    now = {slide.id: service.current_files(caller.site, slide) for slide in slides}
    with caller.site.writing() as db:
        slides = service.slides_among(db, cohort_id, now)
        service.survey_each(db, {slide: now[slide.id] for slide in slides}, rehash=True)


@router.post("/cohorts/{cohort_id}/slides/remove", status_code=204)
def remove_slides(cohort_id: uuid.UUID, body: Chosen, caller: Caller) -> None:
    """They go to the bin, with the regions that are drawn on them."""
    with caller.site.writing() as db:
        slides = service.slides_among(db, get_cohort(db, caller.user_id, cohort_id).id, body.slide_ids)
        refuse_while_running(db, cohort_id)
        put_in_bin(db, caller.user_id, *slides)


@router.delete("/cohorts/{cohort_id}/slides/{slide_id}", status_code=204)
def remove_slide(cohort_id: uuid.UUID, slide_id: uuid.UUID, caller: Caller) -> None:
    remove_slides(cohort_id, Chosen(slide_ids=[slide_id]), caller)


@router.get("/slides/{slide_id}")
def get_slide(slide_id: uuid.UUID, caller: Caller) -> SlideOut:
    with caller.site.reading() as db:
        return slide_out(db, service.get_slide(db, caller.user_id, slide_id).id)


@router.post("/slides/{slide_id}/check")
def check_slide(slide_id: uuid.UUID, caller: Caller) -> SlideOut:
    """For a file that was missing, or has been replaced."""
    with caller.site.writing() as db:
        slide = service.get_slide(db, caller.user_id, slide_id)
        service.survey_each(db, {slide: service.current_files(caller.site, slide)}, rehash=True)
        return slide_out(db, slide_id)


def _found(site: Site, given: list[str]) -> list[list[FileState]]:
    return [[state_of(site, file) for file in files] for files in allowed_slides(site.settings, given).files.values()]
