import uuid
from typing import Annotated

from fastapi import APIRouter, Query

from slidesage_backend.maps import layers, similar
from slidesage_backend.maps.concepts import AllConcepts
from slidesage_backend.maps.schemas import LayerName, PatchFacts, PatchMap, Similar
from slidesage_backend.results.access import Artifacts
from slidesage_backend.tries.tables import Spot

router = APIRouter(prefix="/analyses/{analysis_id}", tags=["Maps"])

At = Annotated[Spot, Query()]


@router.get("/slides/{slide_id}/map")
def get_map(
    slide_id: uuid.UUID,
    concepts: AllConcepts,
    layer: LayerName | None = None,
    concept: str | None = None,
    dimension: Annotated[int, Query(ge=0)] = 0,
) -> PatchMap:
    """A number for each patch. Without a layer, it is the concept's if one is named, and attention otherwise.

    - `attention`, from the fold that held the patient out. Over all their slides, it sums to one.
    - `contribution`, which sums to their risk less the reference risk.
    - `concept`: the cosine to it.
    - `attended`: attention, times the cosine less its mean in the cohort.
    - `leading`: the concept that is furthest above its mean in the cohort, in standard deviations.
    - `dimension`: one of the features.
    """
    stored = concepts.stored
    place = stored.position(slide_id)
    match layer or ("attention" if concept is None else "concept"):
        case "attention":
            return layers.attention_map(stored, *place)
        case "contribution":
            return layers.contribution_map(stored, *place)
        case "concept":
            return layers.concept_map(concepts, concepts.column(concept), *place)
        case "attended":
            return layers.attended_map(concepts, concepts.column(concept), *place)
        case "leading":
            return layers.leading_map(concepts, *place)
        case "dimension":
            return layers.dimension_map(stored, dimension, *place)


@router.get("/patch-facts")
def get_patch_facts(spot: At, concepts: AllConcepts) -> PatchFacts | None:
    """Of the patch at a point, or null where there is none."""
    return layers.patch_facts(concepts, spot)


@router.get("/similar")
def find_similar(like: At, stored: Artifacts) -> Similar:
    """The other patients' patches that are most like the one at a point, with at most two of each."""
    return similar.similar_in_cohort(stored, like)


@router.get("/slides/{on_slide_id}/similarity")
def get_similarity_map(on_slide_id: uuid.UUID, like: At, stored: Artifacts) -> PatchMap:
    """Each patch's cosine to the one at a point, which may be on another slide."""
    return similar.similarity_map(stored, like, *stored.position(on_slide_id))
