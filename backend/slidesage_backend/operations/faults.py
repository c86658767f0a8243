"""Telling the faults that pass by themselves, or with a little room, from all others."""

import errno
import os
from collections.abc import Iterator

from sqlalchemy import exc

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_POSTGRES_FULL = "53100"
_POSTGRES_AWAY = ("08", "25P03", "53300", "57P")
"""No connection, a session that was ended for idling, too many connections, and starting or stopping."""


def is_disk_full(error: BaseException) -> bool:
    """HDF5, torch and safetensors give the system's words without its number."""
    return any(
        code_of(cause) in (*(errno.errorcode[number] for number in _NO_ROOM), "SQLITE_FULL", _POSTGRES_FULL)
        or (isinstance(cause, OSError | RuntimeError) and any(os.strerror(n) in str(cause) for n in _NO_ROOM))
        for cause in causes(error)
    )


def is_database_away(error: BaseException) -> bool:
    """It is down, starting or too busy, so that the same request may succeed later."""
    if not isinstance(error, exc.DBAPIError) or error.orig is None:
        return isinstance(error, exc.TimeoutError)
    if code := code_of(error.orig):
        return error.connection_invalidated or code.startswith(("SQLITE_BUSY", *_POSTGRES_AWAY))
    return error.connection_invalidated or isinstance(error, exc.OperationalError)


def code_of(error: BaseException) -> str | None:
    """The system's or the database's name for what went wrong. Unlike a message, it holds nobody's data."""
    if isinstance(error, OSError):
        return errno.errorcode.get(error.errno or 0)
    return getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None)


def causes(error: BaseException) -> Iterator[BaseException]:
    """The error, and those that led to it."""
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in seen:
        yield cause
        seen.append(cause)
        cause = cause.__cause__ or cause.__context__
