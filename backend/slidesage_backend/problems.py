"""Every error leaves as `{"detail": "a sentence"}`."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy import exc
from starlette.exceptions import HTTPException

from slidesage.errors import SlideSageError
from slidesage_backend.errors import RequestError, unexpected
from slidesage_backend.operations.faults import is_database_away, is_disk_full

_AS_JSON = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "What is wrong, and the way out", "content": _AS_JSON},
    "5XX": {"description": "The server cannot do it now", "content": _AS_JSON},
}
"""For the OpenAPI document. Given as a model, they would be described in the media type of each route's answer."""


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    """A sentence may quote a request's text, and half a surrogate pair cannot be sent."""
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers)


def answer_with_problems(app: FastAPI) -> None:
    app.exception_handler(SlideSageError)(_user_error)
    app.exception_handler(RequestValidationError)(_invalid_request)
    app.exception_handler(HTTPException)(_protocol_error)
    app.exception_handler(OSError)(_passing_fault)
    app.exception_handler(exc.SQLAlchemyError)(_passing_fault)
    app.exception_handler(exc.DataError)(_unstorable)
    app.exception_handler(Exception)(_own_fault)


async def _user_error(request: Request, error: SlideSageError) -> JSONResponse:
    if isinstance(error, RequestError):
        return problem(error.status, str(error), error.headers)
    return problem(422, str(error))


async def _invalid_request(request: Request, error: RequestValidationError) -> JSONResponse:
    faults = (
        f"{'.'.join(map(str, fault['loc'][1:] or fault['loc']))}: {fault['msg']}." for fault in error.errors()[:5]
    )
    return problem(422, " ".join(faults))


async def _protocol_error(request: Request, error: HTTPException) -> JSONResponse:
    return problem(error.status_code, f"{error.detail}. The routes are listed at /api/docs.", error.headers)


async def _passing_fault(request: Request, error: Exception) -> JSONResponse:
    if is_disk_full(error):
        return problem(507, "The server's disk is full. Free some space, and try again.")
    if is_database_away(error):
        return problem(503, "The server's database does not answer. Try again in a moment.", {"Retry-After": "2"})
    raise error


async def _unstorable(request: Request, error: exc.DataError) -> JSONResponse:
    return problem(422, "The request holds a value that cannot be stored, such as a NUL character. Remove it.")


async def _own_fault(request: Request, error: Exception) -> JSONResponse:
    """It is logged all the same."""
    return problem(500, unexpected(error))
