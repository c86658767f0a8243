import uuid
from typing import Literal

from fastapi import APIRouter, Response

from slidesage.outlines.shapes import Outlines
from slidesage.outlines.storage import as_geojson
from slidesage_backend.accounts.access import Caller
from slidesage_backend.errors import ConflictError
from slidesage_backend.outlines.routes import outlined_slide
from slidesage_backend.paging import Paging
from slidesage_backend.regions import overlay_routes, saving, scores
from slidesage_backend.regions.export import exported
from slidesage_backend.regions.schemas import RegionChanges, RegionOut, region_out
from slidesage_backend.regions.service import regions_on
from slidesage_backend.schema import attachment
from slidesage_backend.slides.service import get_slide
from slidesage_backend.slides.shown import shown_slide

router = APIRouter(tags=["Regions"])
router.include_router(overlay_routes.router)
router.include_router(scores.router)


@router.get("/slides/{slide_id}/regions")
def list_regions(slide_id: uuid.UUID, caller: Caller, page: Paging) -> list[RegionOut]:
    with caller.site.reading() as db:
        return list(map(region_out, page.of(regions_on(db, get_slide(db, caller.user_id, slide_id).id))))


@router.patch("/slides/{slide_id}/regions")
def change_regions(slide_id: uuid.UUID, body: RegionChanges, caller: Caller) -> list[RegionOut]:
    """All of it is saved, or none, and sending it again changes nothing. It answers with those that were put."""
    with caller.site.reading() as db:
        slide = get_slide(db, caller.user_id, slide_id)
    rows = [saving.as_row(slide, given) for given in body.put]
    with caller.site.writing() as db:
        saving.save(db, get_slide(db, caller.user_id, slide_id).id, rows, set(body.delete))
    return [region_out(row) for row in rows]


@router.get("/slides/{slide_id}/regions/geojson", response_class=Response)
def export_regions(
    slide_id: uuid.UUID, caller: Caller, outlines: str | None = None, origin: Literal["qupath", "slide"] = "qupath"
) -> Response:
    """With the key of some `outlines`, those too, as corrected. QuPath's origin is the corner of the scanned area."""
    with caller.site.reading() as db:
        regions = regions_on(db, (slide := get_slide(db, caller.user_id, slide_id)).id)
    if not slide.survey.width_px:
        raise ConflictError("The slide is being checked, or cannot be read. Export its regions once it opens again.")
    folder = outlined_slide(slide_id, outlines, caller)[1] if outlines else None
    found = exported(regions, overlay_routes.stored_outlines(folder) if folder else Outlines((), ()))
    scanned = shown_slide(caller.site, slide).bounds if origin == "qupath" else None
    return attachment(f"{slide.name}.geojson", as_geojson(found, scanned))
