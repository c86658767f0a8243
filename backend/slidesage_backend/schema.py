"""What the API's request and response bodies share."""

import mimetypes
from datetime import MAXYEAR, MINYEAR, UTC, datetime
from typing import Annotated
from urllib.parse import quote

from fastapi import Request, Response
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, StringConstraints

from slidesage_backend.errors import TooLargeError

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255, pattern=r"^[^\x00-\x1f]*$")
]


def _in_utc(moment: datetime) -> datetime:
    if not MINYEAR < moment.year < MAXYEAR:
        raise ValueError("that year is out of range")
    return moment.astimezone(UTC)


Instant = Annotated[AwareDatetime, AfterValidator(_in_utc)]

RAW_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
"""For `openapi_extra`, where the body is a file's bytes. Multipart would be received before sign-in is checked."""


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Output(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, json_schema_serialization_defaults_required=True, use_attribute_docstrings=True
    )


class Problem(Output):
    """The body of every error."""

    detail: str


def attachment(name: str, content: bytes) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(name, safe='')}"
    return Response(content, media_type=mimetypes.guess_type(name)[0], headers={"Content-Disposition": disposition})


async def read_body(request: Request, most_bytes: int) -> bytes:
    too_large = TooLargeError(f"The file is over the limit of {most_bytes // 10**6} MB.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most_bytes:
            raise too_large
    return bytes(body)
