"""Errors of the API, on top of those of the science."""

from collections.abc import Mapping
from types import MappingProxyType

from slidesage.errors import SlideSageError


class RequestError(SlideSageError):
    status = 400
    headers: Mapping[str, str] | None = None


class NotSignedInError(RequestError):
    status = 401
    headers = MappingProxyType({"WWW-Authenticate": "Bearer"})


class ForbiddenError(RequestError):
    status = 403


class NotFoundError(RequestError):
    """Also for what exists but is someone else's."""

    status = 404

    def __init__(self, what: str) -> None:
        super().__init__(f"There is no such {what}. It may have been deleted.")


class ConflictError(RequestError):
    status = 409


class TooLargeError(RequestError):
    status = 413


class NoRoomError(RequestError):
    status = 507


def unexpected(error: Exception) -> str:
    """For the user. The error's own text could hold anything, so it goes to the log alone."""
    return f"SlideSage met an error that it did not expect ({type(error).__name__}). Its log has the details."
