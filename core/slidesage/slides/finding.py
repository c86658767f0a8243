"""Which of a folder's files are slides. Scanners and tools leave much else beside them."""

import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TypeVar

from slidesage.errors import SlideSageError
from slidesage.slides.dicom import header_of, may_be_dicom, series_in, series_name
from slidesage.slides.file_sets import HAMAMATSU_SETS, MRXS_INDEX, slide_files
from slidesage.slides.formats import (
    ARCHIVE_SUFFIXES,
    PICTURE_SUFFIXES,
    SCANNER_SUFFIXES,
    SLIDE_SUFFIXES,
    TIFF_SUFFIXES,
    TO_CONVERT,
    slide_name,
    suffix_among,
)

AnyPath = TypeVar("AnyPath", bound=PurePath)

NO_SLIDES = f"Their names end in one of {', '.join(suffix for suffix in SLIDE_SUFFIXES if suffix not in TO_CONVERT)}."
NO_MRXS = "It is part of an MRXS slide, whose .mrxs file is not beside its folder. Add the two together."

_ARCHIVE = "It is an archive. If it holds slides, unpack it, or upload it by itself in the browser."
_LINKED = "It is a link to a folder, and is not searched. If it holds slides, add it by itself."
_NO_SLIDE_WORD = re.compile(
    r"(?<![a-z])(thumb|thumbnail|macro|label|barcode|overview|preview|mask|annotation|segmentation|heatmap)s?(?![a-z])"
)


@dataclass(frozen=True)
class Found:
    files: dict[Path, list[Path]]
    """Each slide's files, by the one to open."""
    passed_over: dict[Path, str]
    """What could be taken for a slide, and why it was not."""

    @property
    def slides(self) -> list[Path]:
        return list(self.files)

    @property
    def why_none(self) -> str:
        """To follow a sentence that says that no slides were found."""
        return next((f"'{path.name}' was passed over. {why}" for path, why in self.passed_over.items()), NO_SLIDES)


def find_slides(*given: Path, deep: bool = True) -> Found:
    """A file that is named directly is always taken. In a folder, hidden names and other kinds of file are ignored."""
    files: dict[Path, list[Path]] = {}
    passed_over: dict[Path, str] = {}
    for path in given:
        found = _search(path, deep) if path.is_dir() else Found(_by_first([slide_files(path)]), {})
        files |= found.files
        passed_over |= found.passed_over
    return Found(files, {path: why for path, why in passed_over.items() if path not in files})


def name_of(path: Path) -> str:
    """What the slide that this file opens is called."""
    is_series = may_be_dicom(path) and (header := header_of(path)) and header.is_slide
    return series_name(path) if is_series else slide_name(path.name)


def companions(paths: Collection[AnyPath]) -> dict[AnyPath, str]:
    """The files that go with a slide and are none themselves, judged by their paths below the folder searched."""
    scans = {(path.parent, slide_name(path.name)) for path in paths if suffix_among(path.name, SCANNER_SUFFIXES)}
    readable = {(p.parent, slide_name(p.name)) for p in paths if suffix_among(p.name, TIFF_SUFFIXES)} | scans
    names = {name for _, name in readable} | {slide_name(p.name) for p in paths if suffix_among(p.name, TO_CONVERT)}
    reasons = {}
    for path in paths:
        name, is_picture = slide_name(path.name), suffix_among(path.name, PICTURE_SUFFIXES)
        is_tiff = suffix_among(path.name, TIFF_SUFFIXES)
        starts = (name[: gap.start()] for gap in re.finditer(r"[ _.(-]|$", name))
        if (is_picture or is_tiff) and (word := _word_of(path)):
            reasons[path] = f"It is named as a slide's {word}, not as a slide."
        elif is_picture and (slide := next((start for start in starts if start in names), None)):
            reasons[path] = f"It is named as a picture of the slide '{slide}'."
        elif (path.parent, name) in (scans if is_tiff else readable if suffix_among(path.name, TO_CONVERT) else ()):
            reasons[path] = f"The slide '{name}' lies beside it in another format."
    return reasons


def _word_of(path: PurePath) -> str | None:
    """Anywhere in the file's name, or as the whole name of a folder: `with_annotations/` holds slides."""
    in_name = _NO_SLIDE_WORD.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", path.name).lower())
    found = in_name or next(filter(None, (_NO_SLIDE_WORD.fullmatch(part.lower()) for part in path.parent.parts)), None)
    return found[1] if found else None


def _search(root: Path, deep: bool) -> Found:
    sets: list[list[Path]] = []
    passed_over: dict[Path, str] = {}

    def refuse(error: OSError) -> None:
        if Path(error.filename) == root:
            raise SlideSageError(f"The folder cannot be listed ({error.strerror}).")
        passed_over[Path(error.filename)] = f"The folder cannot be listed ({error.strerror})."

    for name, subfolders, names in os.walk(root, onerror=refuse):
        folder = Path(name)
        of_mrxs = {name[:-5] for name in names if name.lower().endswith(".mrxs")}
        subfolders[:] = sorted(
            n for n in subfolders if deep and not n.startswith((".", "__MACOSX")) and n not in of_mrxs
        )
        passed_over |= {folder / n: _LINKED for n in subfolders if (folder / n).is_symlink()}
        if MRXS_INDEX in names:
            passed_over[folder / MRXS_INDEX] = NO_MRXS
        paths = [folder / name for name in sorted(names) if not name.startswith(".")]
        headers = {path: header for path in paths if may_be_dicom(path) and (header := header_of(path))}
        passed_over |= {
            p: "It is a DICOM file, but not of a slide." for p, header in headers.items() if not header.is_slide
        }
        passed_over |= {path: _ARCHIVE for path in paths if suffix_among(path.name, ARCHIVE_SUFFIXES)}
        here = list(series_in(folder).values()) if headers else []
        here += [slide_files(path) for path in paths if suffix_among(path.name) and path not in headers]
        parts = {part for files in here if suffix_among(files[0].name, HAMAMATSU_SETS) for part in files[1:]}
        sets += sorted(files for files in here if files[0] not in parts)
    reasons = companions([files[0].relative_to(root) for files in sets])
    passed_over |= {root / path: why for path, why in reasons.items()}
    return Found(_by_first(files for files in sets if files[0] not in passed_over), passed_over)


def _by_first(sets: Iterable[list[Path]]) -> dict[Path, list[Path]]:
    return {files[0]: files for files in sets}
