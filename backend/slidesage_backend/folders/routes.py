from pathlib import Path
from typing import Literal

from fastapi import APIRouter

from slidesage.errors import SlideSageError
from slidesage.features.importing.names import FEATURE_SUFFIXES
from slidesage.files import is_text
from slidesage.mil.cards import CHECKPOINT_SUFFIXES
from slidesage.outlines.reading import OUTLINE_SUFFIXES
from slidesage.slides.finding import find_slides
from slidesage.slides.formats import suffix_among
from slidesage_backend.accounts.access import Caller
from slidesage_backend.folders.service import allowed_path, allowed_slides, is_allowed
from slidesage_backend.schema import Output
from slidesage_backend.slides.schemas import ImportIn

router = APIRouter(tags=["Slides"])

Kind = Literal["slides", "features", "models", "outlines"]
_SUFFIXES = {
    "features": FEATURE_SUFFIXES,
    "models": (".zip", *CHECKPOINT_SUFFIXES),
    "outlines": OUTLINE_SUFFIXES,
}


class Entry(Output):
    name: str
    path: str
    size_bytes: int | None = None


class Listing(Output):
    path: str | None
    parent: str | None
    """Null in an allowed folder itself."""
    folders: list[Entry]
    files: list[Entry]


@router.get("/folders")
def list_folder(caller: Caller, path: str | None = None, kind: Kind = "slides") -> Listing:
    """The sub-folders, and the files of one kind, in `path`. Without it, the folders that the server may read."""
    settings = caller.site.settings
    if path is None:
        roots = [Entry(name=str(root), path=str(root)) for root in settings.readable_folders]
        return Listing(path=None, parent=None, folders=roots, files=[])
    folder = allowed_path(settings, path)
    try:
        shown = [
            e for e in sorted(folder.iterdir()) if not e.name.startswith(".") and is_text(e) and is_allowed(settings, e)
        ]
        folders = [_entry(entry, None) for entry in shown if entry.is_dir()]
        of_kind = (
            _slides_in(folder) if kind == "slides" else {e: [e] for e in shown if suffix_among(e.name, _SUFFIXES[kind])}
        )
        files = [
            _entry(e, sum(file.stat().st_size for file in of_kind[e])) for e in shown if e in of_kind and e.is_file()
        ]
    except OSError as error:
        raise SlideSageError(f"The folder cannot be listed ({error.strerror}).") from error
    parent = str(folder.parent) if folder.parent != folder and is_allowed(settings, folder.parent) else None
    return Listing(path=str(folder), parent=parent, folders=folders, files=files)


@router.post("/folders/passed-over")
def list_passed_over(body: ImportIn, caller: Caller) -> dict[str, str]:
    """The files that adding these paths leaves out, such as thumbnails and masks, and why. It changes nothing."""
    passed_over = allowed_slides(caller.site.settings, body.paths).passed_over
    return {str(path): why for path, why in passed_over.items() if is_text(path)}


def _slides_in(folder: Path) -> dict[Path, list[Path]]:
    """One entry for a slide of many files. What a search would pass over can still be ticked."""
    found = find_slides(folder, deep=False)
    return found.files | {path: [path] for path in found.passed_over if suffix_among(path.name)}


def _entry(path: Path, size_bytes: int | None) -> Entry:
    return Entry(name=path.name, path=str(path), size_bytes=size_bytes)
