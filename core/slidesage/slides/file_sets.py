"""Slides that are several files. MRXS and VMS name their parts in a text file, which is as untrusted as any."""

import re
from contextlib import suppress
from pathlib import Path

from slidesage.errors import SlideError
from slidesage.slides.dicom import may_be_dicom, series_files
from slidesage.slides.sources.source import COPY_AGAIN
from slidesage.wording import listed

MRXS_INDEX = "Slidedat.ini"
HAMAMATSU_SETS = (".vms", ".vmu")
NO_MRXS_FOLDER = (
    "The slide is incomplete: an MRXS file holds only a preview, and the folder of the same name, with "
    f"{MRXS_INDEX} and the pixels, is not beside it. Add the two together."
)

_MOST_INDEX_BYTES = 1 << 20
_PART = re.compile(
    rb"^[^\S\n]*(FILE_\d|INDEXFILE|ImageFile|MapFile|MacroImage|OptimisationFile)[^=\n]*=(.*)", re.MULTILINE
)
"""In any section and however often, so that it finds at least what OpenSlide would."""


def slide_files(path: Path) -> list[Path]:
    """The files of one slide that are there, with the one to open first."""
    with suppress(SlideError, OSError):
        if may_be_dicom(path):
            return series_files(path)
        return [path, *sorted(part for part in _parts(path) if part.is_file())]
    return [path]


def check_complete(path: Path) -> None:
    """OpenSlide follows a part's name wherever it leads, and misses a lost part only once it reads from there."""
    needed = [part for part, is_needed in _parts(path).items() if is_needed]
    if missing := [part.relative_to(path.parent).as_posix() for part in needed if not part.is_file()]:
        raise SlideError(f"The slide is incomplete: it lacks {listed(missing)}. Add it again with all its files.")


def named_parts(index: bytes) -> dict[str, bool]:
    """Each name, and whether the slide cannot do without that file."""
    parts = {}
    for key, value in _PART.findall(index.removeprefix(b"\xef\xbb\xbf")):
        name = value.strip().decode(errors="replace")
        if name in (".", "..") or re.search(r"[/\\:\0]", name) or len(name.encode()) > 255:
            raise SlideError(f"The slide's index names a file outside its own folder. {COPY_AGAIN}")
        if name:
            parts[name] = key != b"OptimisationFile"
    return parts


def _parts(path: Path) -> dict[Path, bool]:
    suffix = path.suffix.lower()
    if suffix not in (".mrxs", *HAMAMATSU_SETS):
        return {}
    index = path.with_suffix("") / MRXS_INDEX if suffix == ".mrxs" else path
    if not index.parent.is_dir():
        raise SlideError(NO_MRXS_FOLDER)
    parts = {} if index == path else {index: True}
    if index.is_file():
        with index.open("rb") as file:
            parts |= {
                index.with_name(name): needed for name, needed in named_parts(file.read(_MOST_INDEX_BYTES)).items()
            }
    return {part: needed for part, needed in parts.items() if part != path}
