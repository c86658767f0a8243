"""Talking to the Hugging Face hub, and saying in the user's words why it does not give a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, RepositoryNotFoundError

TIMEOUT_S = 8


class UnavailableError(Exception):
    """The middle of a sentence: a cause, and after a full stop the first way out. It never holds the token."""


class NoSuchFileError(UnavailableError):
    """The repository may exist, but not this file."""


class _CallbackError(Exception):
    """Carries the caller's own error, as its cause, past the handling of the hub's."""


def cached_folder(hub_id: str, file: str) -> Path | None:
    """The folder of the cache that holds this file."""
    cached = try_to_load_from_cache(hub_id, file)
    return Path(cached).parent if isinstance(cached, str) else None


def size_of(hub_id: str, file: str, token: str | None) -> int:
    with _explained(hub_id, file, token):
        found = get_hf_file_metadata(hf_hub_url(hub_id, file), token=token, timeout=TIMEOUT_S)
        if found.commit_hash is None:
            raise ConnectionError("Something other than the hub answered, such as a network's sign-in page.")
        return found.size or 0


def download(hub_id: str, file: str, token: str | None, arrived: Callable[[int], None] = lambda size: None) -> Path:
    """Into the cache. `arrived` is told the size of each piece, and stops the download by raising."""

    class Bar:
        def __init__(self, **options: Any) -> None: ...

        def __enter__(self) -> Self:
            return self

        def __exit__(self, *error: object) -> None: ...

        def update(self, size: int) -> None:
            try:
                arrived(size)
            except Exception as error:
                raise _CallbackError from error

    bar: Any = Bar
    try:
        with _explained(hub_id, file, token), _over_plain_http():
            return Path(hf_hub_download(hub_id, file, token=token, etag_timeout=TIMEOUT_S, tqdm_class=bar))
    except _CallbackError as carrier:
        raise carrier.__cause__ or carrier from None


@contextmanager
def _over_plain_http() -> Iterator[None]:
    """Xet, the hub's other transport, reports progress from a thread of its own, where raising stops nothing."""
    before, constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_XET, True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = before


@contextmanager
def _explained(hub_id: str, file: str, token: str | None) -> Iterator[None]:
    if token and not (token.isascii() and token.isprintable() and " " not in token):
        raise UnavailableError("the Hugging Face token has characters that no token has. Copy the token again")
    try:
        yield
    except _CallbackError:
        raise
    except Exception as error:
        # Without its cause, because an HTTP library's error may quote the headers of the request.
        raise _why(hub_id, file, token, error) from None


def _why(hub_id: str, file: str, token: str | None, error: Exception) -> UnavailableError:
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    if isinstance(error, GatedRepoError):
        if token or status == 403:
            return UnavailableError(f"it is gated, and the token has no access. Ask for it at huggingface.co/{hub_id}")
        return UnavailableError(
            f"it is gated. Ask for access at huggingface.co/{hub_id} and give a Hugging Face token (HF_TOKEN)"
        )
    if isinstance(error, RepositoryNotFoundError):
        return UnavailableError(f"huggingface.co has no public model {hub_id}. If it is private, give a token for it")
    if status == 404:
        return NoSuchFileError(f"huggingface.co/{hub_id} has no file {file}. Ask its makers for it")
    if status == 401:
        return UnavailableError("huggingface.co does not accept the token. Give a valid one")
    if status:
        return UnavailableError(f"huggingface.co answered {status} for {hub_id}. Try from another network")
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError):
        return UnavailableError(f"it could not be saved ({error.strerror}). Make room")
    return UnavailableError("huggingface.co cannot be reached. Connect this machine")
