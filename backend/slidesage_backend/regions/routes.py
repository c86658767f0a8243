import uuid

from fastapi import APIRouter

from slidesage_backend.accounts.access import Caller
from slidesage_backend.regions import saving
from slidesage_backend.regions.schemas import RegionChanges, RegionOut, region_out
from slidesage_backend.regions.service import regions_on
from slidesage_backend.slides.service import get_slide

router = APIRouter(tags=["Regions"])


@router.get("/slides/{slide_id}/regions")
def list_regions(slide_id: uuid.UUID, caller: Caller) -> list[RegionOut]:
    with caller.site.reading() as db:
        return [region_out(region) for region in regions_on(db, get_slide(db, caller.user_id, slide_id).id)]


@router.patch("/slides/{slide_id}/regions")
def change_regions(slide_id: uuid.UUID, body: RegionChanges, caller: Caller) -> list[RegionOut]:
    """All of it is saved, or none, and sending it again changes nothing. It answers with those that were put."""
    with caller.site.reading() as db:
        slide = get_slide(db, caller.user_id, slide_id)
    rows = [saving.as_row(slide, given) for given in body.put]
    with caller.site.writing() as db:
        saving.save(db, get_slide(db, caller.user_id, slide_id).id, rows, set(body.delete))
    return [region_out(row) for row in rows]
