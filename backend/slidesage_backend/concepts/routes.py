import io
import uuid

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from slidesage.concepts.examples import read_example
from slidesage.slides.deep_zoom import as_jpeg
from slidesage.slides.reader import resized
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.usage import refuse_if_used
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts.service import all_within, get_cohort, get_visible
from slidesage_backend.concepts import service
from slidesage_backend.concepts.tables import Concept
from slidesage_backend.errors import NotFoundError
from slidesage_backend.paging import Paging
from slidesage_backend.schema import RAW_BODY, Input, Name, Output, read_body
from slidesage_backend.slides.images import Jpeg, cached_jpeg

router = APIRouter(tags=["Concepts"])

_MOST_IMAGE_BYTES = 30_000_000
_PREVIEW_PX = 128


class ConceptIn(Input):
    name: Name


class ConceptOut(Output):
    id: uuid.UUID
    name: str
    images: list[str]


@router.get("/cohorts/{cohort_id}/concepts")
def list_concepts(cohort_id: uuid.UUID, caller: Caller, page: Paging) -> list[ConceptOut]:
    with caller.site.reading() as db:
        concepts = all_within(db, get_cohort(db, caller.user_id, cohort_id).id, Concept)
        return [ConceptOut.model_validate(concept) for concept in page.of(concepts)]


@router.post("/cohorts/{cohort_id}/concepts")
def create_concept(cohort_id: uuid.UUID, body: ConceptIn, caller: Caller) -> ConceptOut:
    """A concept to be given by example images. Where one has this name already, that one is returned."""
    with caller.site.writing() as db:
        return ConceptOut.model_validate(
            service.concept_named(db, get_cohort(db, caller.user_id, cohort_id).id, body.name)
        )


@router.post("/concepts/{concept_id}/images", openapi_extra=RAW_BODY)
async def add_example(concept_id: uuid.UUID, request: Request, caller: Caller, name: Name = "The file") -> ConceptOut:
    """The body is a JPEG, PNG or TIFF image of about one patch of tissue. The same image counts once."""

    def add(content: bytes) -> ConceptOut:
        pixels = read_example(io.BytesIO(content), name)
        with caller.site.writing() as db:
            concept = get_visible(db, caller.user_id, Concept, concept_id)
            concept.images = sorted({*concept.images, service.store_example(caller.site, concept.cohort_id, pixels)})
            return ConceptOut.model_validate(concept)

    return await run_in_threadpool(add, await read_body(request, _MOST_IMAGE_BYTES))


@router.get("/concepts/{concept_id}/images/{image}", response_class=Jpeg)
def get_example(concept_id: uuid.UUID, image: str, caller: Caller) -> Jpeg:
    """A small preview."""
    with caller.site.reading() as db:
        concept = get_visible(db, caller.user_id, Concept, concept_id)
    if image not in concept.images:
        raise NotFoundError("image")
    pixels = read_example(service.example_path(service.examples_folder(caller.site, concept.cohort_id), image), image)
    return cached_jpeg(as_jpeg(resized(pixels, _PREVIEW_PX, _PREVIEW_PX)))


@router.delete("/concepts/{concept_id}", status_code=204)
def delete_concept(concept_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        concept = get_visible(db, caller.user_id, Concept, concept_id)
        refuse_if_used(
            db, caller.user_id, "this concept", lambda analysis: concept.id in analysis.settings.example_concepts
        )
        put_in_bin(db, caller.user_id, concept)
