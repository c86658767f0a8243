"""A slide's files as they are now, against how they were when it was registered."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from slidesage.errors import SlideSageError
from slidesage.files import is_text
from slidesage.slides.file_sets import slide_files
from slidesage.slides.reader import Slide
from slidesage_backend.artifacts.steps import FileState
from slidesage_backend.site import Site
from slidesage_backend.slides.former_places import later_places


def look_at(site: Site, path: Path) -> list[FileState]:
    """A file that is not there, such as a broken link, has the size -1."""
    return [state_of(site, file) for file in slide_files(path)]


def state_of(site: Site, path: Path) -> FileState:
    if not is_text(path):
        raise SlideSageError(f"The name of {str(path)!a} is not in UTF-8. Rename it.")
    stored = site.stored_path(path)
    try:
        stat = path.stat()
    except OSError:
        return FileState(path=stored, size_bytes=-1, modified_ns=0)
    # Only SlideSage writes in the data folder, and copying that folder changes every file's time.
    modified_ns = stat.st_mtime_ns if Path(stored).is_absolute() else 0
    return FileState(path=stored, size_bytes=stat.st_size, modified_ns=modified_ns)


def unchanged_files(site: Site, files: Sequence[FileState]) -> list[FileState]:
    """These, or where their content has moved. Other pixels under the same name would make every result wrong."""

    def are_there(these: Sequence[FileState]) -> bool:
        return (first := site.root / these[0].path).is_file() and look_at(site, first) == list(these)

    if are_there(files):
        return list(files)
    if moved := next(filter(are_there, later_places(site, files)), None):
        return moved
    path = site.root / files[0].path
    if path.is_file():
        raise SlideSageError(f"'{path.name}' has changed since it was added. Check the slide again.")
    raise SlideSageError(f"'{path.name}' is no longer where it was added from. Point to it in the list of slides.")


def unchanged_path(site: Site, files: Sequence[FileState]) -> Path:
    """The file to open."""
    return site.root / unchanged_files(site, files)[0].path


def pyramid_path(site: Site, files: Sequence[FileState]) -> Path:
    """The folder for the levels that SlideSage makes for a file without them. A changed file has another place."""
    digest = hashlib.sha256("".join(file.model_dump_json() for file in files).encode()).hexdigest()
    return site.root / "pyramids" / f"slide-{digest[:32]}"


def open_slide(site: Site, files: Sequence[FileState]) -> Slide:
    """Only for files whose check has passed, since this opens them in the calling process."""
    files = unchanged_files(site, files)
    return Slide(site.root / files[0].path, pyramid_path(site, files))
