"""The profile, its tissue, and the downloads."""

import uuid
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from slidesage.arrays import Floats
from slidesage.findings import GalleryPatch
from slidesage.slides.patches import PatchGrid
from slidesage_backend.accounts.access import Caller
from slidesage_backend.errors import NotFoundError
from slidesage_backend.results.access import Artifacts, Finished, finished
from slidesage_backend.results.downloads import downloads
from slidesage_backend.results.schemas import ConceptDetail, PatchMap, ResultsOut, concept_detail, results_out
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


@router.get("/slides/{slide_id}/map")
def get_map(
    slide_id: uuid.UUID,
    stored: Artifacts,
    caller: Caller,
    layer: Literal["attention", "contribution"] = "attention",
    concept: str | None = None,
) -> PatchMap:
    """Each patch's cosine to the named concept or, without one, a layer from the fold that held the patient out.

    Over all of a patient's slides, attention sums to one, and contributions to their risk less the reference risk.
    """
    place = stored.position(slide_id)
    if concept is not None:
        return _map(*stored.concept_map(*place, finished(stored.analysis_id, caller).direction(concept)))
    return _map(stored.read.grid(*place), (stored.attention if layer == "attention" else stored.contributions)(*place))


@router.get("/downloads/{name}", response_class=Response)
def download(name: str, results: Finished) -> Response:
    """One of the results' `downloads`: `report.html`, `summary.json`, `model.zip`, `tables.xlsx`, or a table as CSV."""
    if (make := downloads(results).get(name)) is None:
        raise NotFoundError("download")
    return attachment(name, make())


def _map(grid: PatchGrid, values: Floats) -> PatchMap:
    x_px, y_px = grid.corners_px.T.tolist()
    return PatchMap(side_px=grid.side_px, x_px=x_px, y_px=y_px, values=values.tolist())
