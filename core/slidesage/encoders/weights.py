"""Finding a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import get_session

from slidesage.encoders import hub
from slidesage.encoders.catalogue import ModelFiles, PinnedFile
from slidesage.errors import EncoderError
from slidesage.files import written_whole
from slidesage.progress import Progress, unwatched


def installed_at(spec: ModelFiles, models_dir: Path) -> Path | None:
    """The folder that holds all the model's files, if this machine has one."""
    return _holding(spec.files, spec, models_dir)


def check_available(
    spec: ModelFiles, models_dir: Path, token: str | None = None, progress: Progress = unwatched
) -> None:
    """Raise unless the files are here or can be downloaded. Nothing is. Without a token, the machine's own is used."""
    if installed_at(spec, models_dir) is None:
        folder = _holding(_hub_files(spec), spec, models_dir)
        with _explained(spec, models_dir, folder):
            if folder is None:
                _sizes(spec, token, progress)
            for file in spec.pinned:
                _request("HEAD", file)
    progress(1.0)


def fetch(spec: ModelFiles, models_dir: Path, token: str | None = None, progress: Progress = unwatched) -> Path:
    """The folder that holds the model's files, downloaded first if need be. Progress is the share of the bytes."""
    if folder := installed_at(spec, models_dir):
        return folder
    folder = _holding(_hub_files(spec), spec, models_dir)
    with _explained(spec, models_dir, folder):
        sizes = {} if folder else _sizes(spec, token, unwatched)
        # These are small, so that a failure here should not come after gigabytes.
        pinned = {file.name: _verified(file) for file in spec.pinned}
        folder = folder or _download(_hub_id(spec), sizes, token, progress)
        for name, content in pinned.items():
            _save(folder / name, content)
    progress(1.0)
    return folder


def _holding(files: tuple[str, ...], spec: ModelFiles, models_dir: Path) -> Path | None:
    folders = [spec.folder or models_dir / spec.name]
    if spec.hub_id and (cached := hub.cached_folder(spec.hub_id, spec.files[0])):
        folders.append(cached)
    return next((folder for folder in folders if all((folder / file).is_file() for file in files)), None)


def _hub_files(spec: ModelFiles) -> tuple[str, ...]:
    return tuple(file for file in spec.files if all(file != pinned.name for pinned in spec.pinned))


def _hub_id(spec: ModelFiles) -> str:
    if spec.hub_id is None:
        raise EncoderError(f"The files of {spec.title} are no longer in their folder. Put them back.")
    return spec.hub_id


def _sizes(spec: ModelFiles, token: str | None, progress: Progress) -> dict[str, int]:
    files, sizes = _hub_files(spec), dict[str, int]()
    for file in files:
        progress(len(sizes) / len(files))
        sizes[file] = hub.size_of(_hub_id(spec), file, token)
    return sizes


def _download(hub_id: str, sizes: dict[str, int], token: str | None, progress: Progress) -> Path:
    total, done, paths = max(1, sum(sizes.values())), 0, {}

    def arrived(size: int) -> None:
        nonlocal done
        done += size
        progress(min(1.0, done / total))

    progress(0.0)
    for file in sorted(sizes, key=sizes.__getitem__):
        paths[file] = hub.download(hub_id, file, token, arrived)
        done = sum(sizes[name] for name in paths)  # A file that was in the cache reports nothing.
    return paths[file].parent


def _request(method: str, file: PinnedFile) -> bytes:
    try:
        response = get_session().request(method, file.url, follow_redirects=True, timeout=hub.TIMEOUT_S)
        response.raise_for_status()
    except Exception as error:
        raise hub.UnavailableError(f"{file.name} cannot be had from {file.url}. Connect this machine") from error
    return response.content


def _verified(file: PinnedFile) -> bytes:
    content = _request("GET", file)
    if hashlib.sha256(content).hexdigest() != file.sha256:
        raise hub.UnavailableError(
            f"what came from {file.url} is the wrong file (its checksum differs). Try from another network"
        )
    return content


def _save(path: Path, content: bytes) -> None:
    try:
        with written_whole(path) as temporary:
            temporary.write_bytes(content)
    except OSError as error:
        raise hub.UnavailableError(f"{path} could not be saved ({error.strerror}). Make its folder writable") from error


@contextmanager
def _explained(spec: ModelFiles, models_dir: Path, partly_in: Path | None) -> Iterator[None]:
    try:
        yield
    except hub.UnavailableError as cause:
        files = [file.name for file in spec.pinned] if partly_in else spec.files
        raise EncoderError(
            f"{spec.title} is not {'complete ' if partly_in else ''}on this machine, and {cause}, "
            f"copy {' and '.join(files)} into {partly_in or models_dir / spec.name}, or choose another model."
        ) from None
