"""Routes that answer with what a fusion study found."""

import mimetypes
import uuid
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from slidesage.figures.fusion import Scheme
from slidesage.morphometry.metrics import Classifier
from slidesage_backend.accounts.access import Caller
from slidesage_backend.cohorts.service import get_visible
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.fusions import schemas
from slidesage_backend.fusions.downloads import downloads
from slidesage_backend.fusions.results import Embedding, FusionResults, results_of
from slidesage_backend.fusions.settings import PairCutoffs
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.maps.scales import dimension_scale
from slidesage_backend.maps.schemas import PatchMap
from slidesage_backend.outcomes.schemas import Counts

router = APIRouter(tags=["Fusion studies"])

_DIMENSION = "/fusions/{fusion_id}/embeddings/{embedding}/dimensions/{dimension}"


def _results(fusion_id: uuid.UUID, caller: Caller) -> FusionResults:
    with caller.site.reading() as db:
        return results_of(caller.site, get_visible(db, caller.user_id, Fusion, fusion_id))


Finished = Annotated[FusionResults, Depends(_results)]
Moved = Annotated[PairCutoffs, Query()]


def _having(results: Finished, embedding: int, dimension: int) -> Embedding:
    (found := results.embedding(embedding)).check(dimension)
    return found


HavingDimension = Annotated[Embedding, Depends(_having)]


@router.get("/fusions/{fusion_id}/results")
def get_fusion_results(results: Finished) -> schemas.FusionResultsOut:
    recipe = results.result.recipe
    return schemas.FusionResultsOut(
        counts=Counts.of(results.result.roster),
        embeddings=[tiles.title for tiles in recipe.embeddings],
        features=len(results.handcrafted.columns),
        endpoint=schemas.EndpointOut.of(results.endpoint),
        cutoffs=recipe.settings.cutoffs,
        notes=results.notes,
        downloads=list(downloads(results, recipe.settings.cutoffs.as_cutoffs())),
    )


@router.get("/fusions/{fusion_id}/embeddings/{embedding}")
def get_explanation(results: Finished, embedding: int, cutoffs: Moved) -> schemas.ExplanationOut:
    """Embeddings count from 0. Any thresholds answer at once, and those not given are the paper's."""
    return schemas.explanation_out(results.embedding(embedding), cutoffs.as_cutoffs())


@router.get(_DIMENSION)
def get_dimension(found: HavingDimension, dimension: int, feature: str | None = None) -> schemas.DimensionOut:
    return schemas.dimension_out(found, dimension, feature)


@router.get(f"{_DIMENSION}/slides/{{slide_id}}")
def get_dimension_map(found: HavingDimension, dimension: int, slide_id: uuid.UUID) -> PatchMap:
    """The dimension's value on each tile. The slide's own value is their mean, also under the slide encoder."""
    scale = dimension_scale([features for _, _, features in found.slides], dimension)
    return PatchMap.of(*found.patch_map(slide_id, dimension), scale)


@router.get("/fusions/{fusion_id}/prediction")
def get_prediction(
    results: Finished, validation: Scheme = "repeated", classifier: Classifier = "Logistic regression"
) -> schemas.PredictionOut:
    """`validation` is that of the table and the curves, and `classifier` that of the curves."""
    if results.comparison is None or results.endpoint is None:
        raise ConflictError("The fusion study has no outcome to predict. Choose one in its settings.")
    return schemas.prediction_out(results.comparison, results.endpoint, validation, classifier)


@router.get("/fusions/{fusion_id}/downloads/{name}", response_class=Response)
def download_fusion_file(results: Finished, name: str, cutoffs: Moved) -> Response:
    """`summary.json`, `metrics.csv`, `predictions.csv`, `dimensions.csv` or `correlations.csv`."""
    if (make := downloads(results, cutoffs.as_cutoffs()).get(name)) is None:
        raise NotFoundError("download")
    attached = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(make(), headers=attached, media_type=mimetypes.guess_type(name)[0])
