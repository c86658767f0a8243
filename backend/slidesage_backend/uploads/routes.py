"""The core of tus 1.0, with its creation and termination extensions."""

import base64
import uuid
from collections.abc import AsyncIterator
from typing import Annotated

import anyio
from fastapi import APIRouter, Header, Request, Response
from fastapi.concurrency import run_in_threadpool
from filelock import FileLock, Timeout
from pydantic import TypeAdapter
from starlette.requests import ClientDisconnect

from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.clean_up import clean_up
from slidesage_backend.cohorts.service import get_cohort, get_visible
from slidesage_backend.errors import ConflictError, RequestError, TooLargeError
from slidesage_backend.schema import RAW_BODY, Name, Output
from slidesage_backend.uploads import service
from slidesage_backend.uploads.tables import Upload

router = APIRouter(tags=["Uploads"])

_TUS = {"Tus-Resumable": "1.0.0", "Cache-Control": "no-store"}
_IDLE_S = 30


class UploadOut(Output):
    id: uuid.UUID
    """Also the id of the slide, once the upload is complete."""


@router.post("/cohorts/{cohort_id}/uploads", status_code=201)
def begin_upload(
    cohort_id: uuid.UUID,
    upload_length: Annotated[int, Header(ge=0, lt=2**62)],
    upload_metadata: Annotated[str, Header(description="`filename`, a space, and the file's name in Base64")],
    response: Response,
    caller: Caller,
) -> UploadOut:
    """Send the bytes to the address in `Location`."""
    with caller.site.writing() as db:
        cohort = get_cohort(db, caller.user_id, cohort_id)
        upload = service.begin(db, caller.site, cohort.id, _file_name(upload_metadata), upload_length)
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
    try:
        with FileLock(path.with_name(".lock"), blocking=False), path.open("ab") as file:
            if file.tell() != upload_offset:
                raise ConflictError(f"The server has {file.tell()} bytes of this upload. Go on from there.")
            async for chunk in _chunks(request):
                if file.tell() + len(chunk) > upload.size_bytes:
                    file.truncate(upload_offset)
                    raise TooLargeError("More bytes were sent than Upload-Length announced.")
                await run_in_threadpool(file.write, chunk)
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


def _file_name(metadata: str) -> str:
    try:
        encoded = dict(pair.strip().partition(" ")[::2] for pair in metadata.split(","))["filename"]
        return TypeAdapter[str](Name).validate_python(base64.b64decode(encoded, validate=True).decode())
    except (KeyError, ValueError) as error:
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
