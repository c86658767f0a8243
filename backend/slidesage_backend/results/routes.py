import mimetypes
import uuid
from typing import Annotated

from fastapi import APIRouter, Depends, Response

from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import get_visible
from slidesage_backend.errors import NotFoundError
from slidesage_backend.results.schemas import ConceptDetail, PatchMap, ResultsOut, concept_detail, results_out
from slidesage_backend.results.service import Results, results_of
from slidesage_backend.slides.images import Jpeg, cached_jpeg

router = APIRouter(prefix="/analyses/{analysis_id}", tags=["Results"])


def _results(analysis_id: uuid.UUID, caller: Caller) -> Results:
    with caller.site.reading() as db:
        return results_of(db, caller.site, get_visible(db, caller.user_id, Analysis, analysis_id))


Finished = Annotated[Results, Depends(_results)]


@router.get("/results")
def get_results(results: Finished) -> ResultsOut:
    return results_out(results)


@router.get("/concepts/{concept}")
def get_concept(analysis_id: uuid.UUID, concept: int, results: Finished) -> ConceptDetail:
    results.check_concept(concept)
    return concept_detail(results, analysis_id, concept)


@router.get("/concepts/{concept}/patches/{rank}", response_class=Jpeg)
def get_gallery_patch(concept: int, rank: int, results: Finished) -> Jpeg:
    return cached_jpeg(results.gallery_jpeg(concept, rank))


@router.get("/slides/{slide_id}/map")
def get_map(slide_id: uuid.UUID, results: Finished, concept: int | None = None) -> PatchMap:
    """Each patch's cosine to a concept or, without one, its attention in the fold that held the patient out.

    Attention sums to one over all of a patient's slides.
    """
    grid, values = results.patch_map(slide_id, concept)
    x_px, y_px = grid.corners_px.T.tolist()
    return PatchMap(side_px=grid.side_px, x_px=x_px, y_px=y_px, values=values.tolist())


@router.get("/downloads/{name}", response_class=Response)
def download(name: str, results: Finished) -> Response:
    """`report.html`, `summary.json`, `predictions.csv`, `concepts.csv` or `model.zip`."""
    if name not in results.downloads:
        raise NotFoundError("download")
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(results.downloads[name](), media_type=mimetypes.guess_type(name)[0], headers=headers)
