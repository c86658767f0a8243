"""The core of tus 1.0, with its creation and termination extensions."""

import base64
import uuid
from collections.abc import AsyncIterator
from typing import Annotated

import anyio
from fastapi import APIRouter, Header, Request, Response
from fastapi.concurrency import run_in_threadpool
from filelock import FileLock, Timeout
from pydantic import BaseModel
from sqlalchemy import select
from starlette.requests import ClientDisconnect

from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.clean_up import clean_up
from slidesage_backend.audit.service import name_new_slides
from slidesage_backend.cohorts.service import get_cohort, get_visible, get_within
from slidesage_backend.errors import ConflictError, RequestError, TooLargeError
from slidesage_backend.features.tables import FeatureSet
from slidesage_backend.schema import RAW_BODY, Input, Name, Output
from slidesage_backend.slides.tables import Slide
from slidesage_backend.uploads import service
from slidesage_backend.uploads.bundles import Bundle, bundled
from slidesage_backend.uploads.steps import is_uploaded_archive
from slidesage_backend.uploads.tables import Upload
from slidesage_backend.uploads.unpacked import passed_over_in

router = APIRouter(tags=["Uploads"])

_TUS = {"Tus-Resumable": "1.0.0", "Cache-Control": "no-store"}
_IDLE_S = 30


class _Metadata(BaseModel):
    filename: Name
    feature_set: uuid.UUID | None = None


class UploadOut(Output):
    id: uuid.UUID
    """Also the id of the slide, or of an archive's first slide, once the upload is complete."""


class Dropped(Input):
    paths: list[str]
    """Below what was dropped, with `/` between folders."""


class UploadPlan(Output):
    bundles: list[Bundle]
    passed_over: dict[str, str]
    """Why, by path."""
    arrived: list[tuple[str, int]]
    """The name and size of each upload that has become a slide of the cohort."""


class ArchiveOut(Output):
    waiting: bool
    """To be unpacked."""
    passed_over: dict[str, str]
    """Why, by path in the archive."""


@router.post("/cohorts/{cohort_id}/uploads/plan")
def plan_uploads(cohort_id: uuid.UUID, body: Dropped, caller: Caller) -> UploadPlan:
    """Which of a folder's files are slides, and which of them must be sent together. It changes nothing."""
    with caller.site.reading() as db:
        uploads = select(Upload.file_name, Upload.size_bytes).join(Slide, Slide.id == Upload.id)
        arrived = db.execute(uploads.where(Upload.cohort_id == get_cohort(db, caller.user_id, cohort_id).id)).all()
    bundles, passed_over = bundled(body.paths)
    return UploadPlan(bundles=bundles, passed_over=passed_over, arrived=[(name, size) for name, size in arrived])


@router.get("/uploads/{upload_id}/archive")
def get_archive(upload_id: uuid.UUID, caller: Caller) -> ArchiveOut:
    """What became of an uploaded zip or tar. Until it is unpacked, or if it cannot be, one slide stands in for it."""
    with caller.site.reading() as db:
        slide = db.get(Slide, get_visible(db, caller.user_id, Upload, upload_id).id)
    waiting = bool(slide and is_uploaded_archive(slide.file_states[0]) and slide.survey.status == "checking")
    return ArchiveOut(waiting=waiting, passed_over=passed_over_in(caller.site, upload_id))


@router.post("/cohorts/{cohort_id}/uploads", status_code=201)
def begin_upload(
    cohort_id: uuid.UUID,
    upload_length: Annotated[int, Header(ge=0, lt=2**62)],
    upload_metadata: Annotated[str, Header(description="`filename`, a space, and the file's name in Base64")],
    response: Response,
    caller: Caller,
) -> UploadOut:
    """Send the bytes to the address in `Location`. For a feature file, the metadata also has `feature_set`."""
    metadata = _metadata(upload_metadata)
    with caller.site.writing() as db:
        cohort = get_cohort(db, caller.user_id, cohort_id)
        if metadata.feature_set:
            get_within(db, cohort.id, FeatureSet, metadata.feature_set)
        upload = Upload(
            cohort_id=cohort.id,
            file_name=metadata.filename,
            size_bytes=upload_length,
            feature_set_id=metadata.feature_set,
        )
        service.begin(db, caller.site, upload)
        name_new_slides([] if upload.feature_set_id else [upload.id])
    service.received_bytes(caller.site, upload)
    response.headers.update(_TUS | {"Location": f"/api/v1/uploads/{upload.id}"})
    return UploadOut(id=upload.id)


@router.head("/uploads/{upload_id}", response_class=Response)
def get_upload_offset(upload_id: uuid.UUID, caller: Caller) -> Response:
    """`Upload-Offset` says where to go on."""
    upload = _get(upload_id, caller)
    received = service.received_bytes(caller.site, upload)
    return Response(headers=_TUS | {"Upload-Offset": str(received), "Upload-Length": str(upload.size_bytes)})


@router.patch("/uploads/{upload_id}", status_code=204, openapi_extra=RAW_BODY)
async def append_to_upload(
    upload_id: uuid.UUID, upload_offset: Annotated[int, Header(ge=0)], request: Request, caller: Caller
) -> Response:
    """Any number of bytes from `Upload-Offset` on. What arrived before a broken connection is kept."""
    upload = await run_in_threadpool(_get, upload_id, caller)
    path = service.upload_path(caller.site, upload)
    if service.is_unpacked(caller.site, upload):
        raise ConflictError("The server has all of this upload.")
    try:
        with FileLock(path.with_name(".lock"), blocking=False), path.open("ab") as file:
            if file.tell() != upload_offset:
                raise ConflictError(f"The server has {file.tell()} bytes of this upload. Go on from there.")
            async for chunk in _chunks(request):
                if file.tell() + len(chunk) > upload.size_bytes:
                    file.truncate(upload_offset)
                    raise TooLargeError("More bytes were sent than Upload-Length announced.")
                await run_in_threadpool(service.append, caller.site, upload, file, chunk)
    except Timeout as error:
        raise ConflictError("Another request is still writing to this upload. Try again shortly.") from error
    received = await run_in_threadpool(service.received_bytes, caller.site, upload)
    return Response(status_code=204, headers=_TUS | {"Upload-Offset": str(received)})


@router.delete("/uploads/{upload_id}", status_code=204)
def abandon_upload(upload_id: uuid.UUID, caller: Caller) -> Response:
    """A complete upload has become a slide, which stays."""
    with caller.site.writing() as db:
        db.delete(get_visible(db, caller.user_id, Upload, upload_id))
    clean_up(caller.site)
    return Response(status_code=204, headers=_TUS)


def _get(upload_id: uuid.UUID, caller: Caller) -> Upload:
    with caller.site.reading() as db:
        return get_visible(db, caller.user_id, Upload, upload_id)


def _metadata(header: str) -> _Metadata:
    try:
        pairs = (pair.strip().partition(" ")[::2] for pair in header.split(","))
        return _Metadata.model_validate({key: base64.b64decode(value, validate=True).decode() for key, value in pairs})
    except ValueError as error:
        raise RequestError("Upload-Metadata must hold `filename`, a space, and the file's name in Base64.") from error


async def _chunks(request: Request) -> AsyncIterator[bytes]:
    """The body, until it ends, breaks or stalls. A stalled request would otherwise hold the lock for ever."""
    stream = request.stream()
    while True:
        try:
            with anyio.fail_after(_IDLE_S):
                chunk = await anext(stream)
        except (StopAsyncIteration, ClientDisconnect, TimeoutError):
            return
        yield chunk
