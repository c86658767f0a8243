import uuid
from datetime import datetime
from pathlib import PurePath
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import Field
from sqlalchemy import select

from slidesage.files import written_whole
from slidesage.outlines.classes import class_title
from slidesage.segmentation.cards import QUICK, Settings
from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.morphometry_steps import SEGMENTER
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.errors import ConflictError
from slidesage_backend.morphometry.tables import Measurement
from slidesage_backend.outlines.routes import OwnCohort
from slidesage_backend.outlines.service import request_fits
from slidesage_backend.paging import Paging
from slidesage_backend.schema import RAW_BODY, Input, Name, Output, read_body
from slidesage_backend.segmenters import service
from slidesage_backend.segmenters.tables import SavedSegmenter
from slidesage_backend.sharing.service import role_in

router = APIRouter(tags=["Segmenters"])

_MOST_BYTES = 300_000_000


class SegmenterTraining(Input):
    name: Name
    quick: bool = False
    """A short training on small patches, to see whether the outlines are enough."""
    mpp: float = Field(Settings().mpp, ge=0.25, le=8)
    """The scale that it sees the slide at. Smaller structures need a finer one."""
    steps: int | None = Field(None, ge=1, le=1_000_000)
    """Null for the usual number."""


class ClassScore(Output):
    title: str
    dice: float | None = None
    outlined: int | None = None
    found: int | None = None


class SegmenterOut(Output):
    id: uuid.UUID
    name: str
    created_at: datetime
    status: Literal["checking", "ok", "refused"]
    """It is `checking` while it trains."""
    progress: float
    seconds_left: float | None
    problem: str | None
    scores: list[ClassScore]
    """In the complete regions of the held-out slides."""
    trained_on: list[str]
    held_out: list[str]
    notes: list[str]


@router.get("/segmenters")
def list_segmenters(caller: Caller, page: Paging) -> list[SegmenterOut]:
    with caller.site.reading() as db:
        own = select(SavedSegmenter).filter_by(owner_id=caller.user_id).order_by(SavedSegmenter.created_at)
        return [_out(segmenter) for segmenter in db.scalars(page.cut(db, own))]


@router.post("/cohorts/{cohort_id}/segmenters", status_code=201)
def train_segmenter(cohort: OwnCohort, body: SegmenterTraining, caller: Caller) -> SegmenterOut:
    """Inside complete regions and on corrections, with a fifth of the slides held out to test it."""
    usual = QUICK if body.quick else Settings()
    settings = usual.model_copy(update={"mpp": body.mpp, "steps": body.steps or usual.steps})
    segmenter = SavedSegmenter(id=uuid.uuid4(), owner_id=caller.user_id, name=body.name)
    request_fits(caller.site, cohort)
    with caller.site.writing() as db:
        return _out(service.train(db, cohort, segmenter, settings))


@router.post("/segmenters/upload", status_code=201, openapi_extra=RAW_BODY)
async def upload_segmenter(name: Name, request: Request, caller: Caller) -> SegmenterOut:
    """The body is a file that was downloaded from a SlideSage."""

    def store(content: bytes) -> SegmenterOut:
        segmenter = SavedSegmenter(id=uuid.uuid4(), owner_id=caller.user_id, name=PurePath(name).stem or name)
        with caller.site.writing() as db:
            with written_whole(path := caller.site.upload(segmenter.id) / SEGMENTER) as temporary:
                temporary.write_bytes(content)
            return _out(service.take_from(db, caller.site, segmenter, path))

    return await run_in_threadpool(store, await read_body(request, _MOST_BYTES))


@router.get("/segmenters/{segmenter_id}/file", response_class=FileResponse)
def download_segmenter(segmenter_id: uuid.UUID, caller: Caller) -> FileResponse:
    with caller.site.reading() as db:
        segmenter = service.get_segmenter(db, caller.user_id, segmenter_id)
    if segmenter.card is None:
        raise ConflictError("The segmenter is not trained yet. Wait for it.")
    return FileResponse(caller.site.artifact(segmenter.check_key) / SEGMENTER, filename=f"{segmenter.name}.safetensors")


@router.delete("/segmenters/{segmenter_id}", status_code=204)
def delete_segmenter(segmenter_id: uuid.UUID, caller: Caller) -> None:
    """This also stops its training."""
    with caller.site.writing() as db:
        segmenter = service.get_segmenter(db, caller.user_id, segmenter_id)
        if used := next((m for m in db.scalars(select(Measurement)) if m.settings.segmenter == segmenter.id), None):
            if role_in(db, caller.user_id, used.cohort_id) is None:
                raise ConflictError(
                    "A cohort that is no longer shared with you uses this segmenter, so it has to stay."
                )
            cohort = db.get_one(Cohort, used.cohort_id).name
            raise ConflictError(f"The cohort '{cohort}' is measured with this segmenter. Change that first.")
        put_in_bin(db, caller.user_id, segmenter)


def _out(segmenter: SavedSegmenter) -> SegmenterOut:
    card, job = segmenter.card, segmenter.check_job
    return SegmenterOut(
        id=segmenter.id,
        name=segmenter.name,
        created_at=segmenter.created_at,
        status="ok" if card else "refused" if segmenter.check_error else "checking",
        progress=job.progress if job else 0,
        seconds_left=job.seconds_left if job else None,
        problem=segmenter.check_error,
        scores=[ClassScore(title=class_title(c), **dict(card.scores.get(c, {}))) for c in card.classes] if card else [],
        trained_on=list(card.trained_on) if card else [],
        held_out=list(card.held_out) if card else [],
        notes=list(card.notes) if card else [],
    )
