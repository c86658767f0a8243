"""The profile, its tissue, and the downloads."""

import uuid
from typing import Annotated

from fastapi import APIRouter, Query, Response

from slidesage.findings import GalleryPatch
from slidesage_backend.errors import NotFoundError
from slidesage_backend.results.access import Artifacts, Finished
from slidesage_backend.results.downloads import downloads
from slidesage_backend.results.schemas import ConceptDetail, ResultsOut, concept_detail, results_out
from slidesage_backend.schema import attachment
from slidesage_backend.slides.images import Jpeg, cached_jpeg

router = APIRouter(prefix="/analyses/{analysis_id}", tags=["Results"])

_Corner = Annotated[int, Query(ge=-(2**31), lt=2**31)]


@router.get("/results")
def get_results(results: Finished) -> ResultsOut:
    return results_out(results)


@router.get("/concept")
def get_concept(name: str, results: Finished) -> ConceptDetail:
    """Of the dictionary, tried afterwards, or an artefact."""
    return concept_detail(results, results.concept(name))


@router.get("/slides/{slide_id}/patch", response_class=Jpeg)
def get_patch(
    slide_id: uuid.UUID,
    x_px: _Corner,
    y_px: _Corner,
    side_px: Annotated[int, Query(ge=1, le=32_768)],
    stored: Artifacts,
) -> Jpeg:
    return cached_jpeg(stored.jpeg(GalleryPatch(*stored.position(slide_id), x_px, y_px, side_px, 0)))


@router.get("/downloads/{name}", response_class=Response)
def download(name: str, results: Finished) -> Response:
    """One of the results' `downloads`: `report.html`, `summary.json`, `model.zip`, `tables.xlsx`, or a table as CSV."""
    if (make := downloads(results).get(name)) is None:
        raise NotFoundError("download")
    return attachment(name, make())
