import uuid
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from slidesage.errors import OutlineError
from slidesage.outlines.classes import class_name
from slidesage.outlines.limits import MOST_BYTES
from slidesage.outlines.reading import OUTLINE_SUFFIXES
from slidesage.slides.formats import suffix_among
from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.morphometry_steps import OUTLINES
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts.service import get_cohort, get_visible
from slidesage_backend.errors import NotFoundError
from slidesage_backend.folders.service import allowed_path, is_allowed
from slidesage_backend.outlines import files, service
from slidesage_backend.outlines.schemas import LayerClassesIn, OutlineScaleIn, OutlinesOut, outlines_out
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.regions.service import tallies_in
from slidesage_backend.schema import RAW_BODY, Name, read_body
from slidesage_backend.slides.schemas import ImportIn
from slidesage_backend.slides.service import get_slide
from slidesage_backend.slides.tables import Slide

router = APIRouter(tags=["Outlines"])

_ENDINGS = f"Their names end in one of {', '.join(OUTLINE_SUFFIXES)}."


def _own_cohort(cohort_id: uuid.UUID, caller: Caller) -> uuid.UUID:
    with caller.site.reading() as db:
        return get_cohort(db, caller.user_id, cohort_id).id


def outlined_slide(slide_id: uuid.UUID, key: str, caller: Caller) -> tuple[Slide, Path]:
    with caller.site.reading() as db:
        slide, made = get_slide(db, caller.user_id, slide_id), db.get(Artifact, key)
    if made is None or made.summary.get("slide_sha256", "") != slide.survey.sha256 or made.summary.get("problem"):
        raise NotFoundError("set of outlines")
    return slide, caller.site.artifact(key)


OwnCohort = Annotated[uuid.UUID, Depends(_own_cohort)]
OutlinedSlide = Annotated[tuple[Slide, Path], Depends(outlined_slide)]


@router.get("/cohorts/{cohort_id}/outlines")
def list_outlines(cohort: OwnCohort, caller: Caller) -> OutlinesOut:
    """Each file with its slide and its problems, and each layer with its class."""
    service.request_fits(caller.site, cohort)
    with caller.site.reading() as db:
        return outlines_out(db, service.outlines_of(db, cohort), tallies_in(db, cohort))


@router.post("/cohorts/{cohort_id}/outlines/upload", status_code=204, openapi_extra=RAW_BODY)
async def upload_outlines(cohort: OwnCohort, name: Name, request: Request, caller: Caller) -> None:
    """The body is the file. Its name starts with its slide's, and it replaces any file of the same name."""
    if not suffix_among(name, OUTLINE_SUFFIXES):
        raise OutlineError(f"'{name}' is not among the files of outlines. {_ENDINGS}")

    def store(content: bytes) -> None:
        state = files.store_upload(caller.site, cohort, content)
        with caller.site.writing() as db:
            files.add_upload(db, caller.site, cohort, name, state)

    await run_in_threadpool(store, await read_body(request, MOST_BYTES))


@router.post("/cohorts/{cohort_id}/outlines", status_code=204)
def import_outlines(cohort: OwnCohort, body: ImportIn, caller: Caller) -> None:
    """From the server's allowed folders. Adding them again reads those that have changed."""
    site, settings = caller.site, caller.site.settings
    found = files.find_outline_files(site, (allowed_path(settings, given) for given in body.paths))
    with site.writing() as db:
        if not files.add_in_place(db, cohort, (state for state in found if is_allowed(settings, Path(state.path)))):
            raise OutlineError(f"No outlines were found there. {_ENDINGS}")


@router.patch("/cohorts/{cohort_id}/layers", status_code=204)
def choose_layer_classes(cohort: OwnCohort, body: LayerClassesIn, caller: Caller) -> None:
    """Layers that are not named keep their class."""
    with caller.site.writing() as db:
        service.choose_classes(db, cohort, {layer: name and class_name(name) for layer, name in body.classes.items()})


@router.put("/outline-files/{file_id}/scale", status_code=204)
def scale_outlines(file_id: uuid.UUID, body: OutlineScaleIn, caller: Caller) -> None:
    with caller.site.writing() as db:
        get_visible(db, caller.user_id, OutlineFile, file_id).scale = body.scale


@router.delete("/outline-files/{file_id}", status_code=204)
def remove_outline_file(file_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        put_in_bin(db, caller.user_id, get_visible(db, caller.user_id, OutlineFile, file_id))


@router.get("/slides/{slide_id}/outlines/{key}", response_class=FileResponse)
def get_outlines(outlined: OutlinedSlide) -> FileResponse:
    """GeoJSON in level-0 pixels. Predicted outlines say so. For QuPath, export the slide's regions with them."""
    slide, folder = outlined
    return FileResponse(folder / OUTLINES, media_type="application/geo+json", filename=f"{slide.name}.geojson")
