"""A DICOM slide is a series: a file for each level and for the label, which share a folder with other series."""

import io
import os
import re
import time
import warnings
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePath

_WHOLE_SLIDE = "1.2.840.10008.5.1.4.1.1.77.1.6"
_DEFLATED = b"1.2.840.10008.1.2.1.99"
_HEAD_BYTES = 1 << 18
_SERIES_TAG = 0x0020000E
_FRESH_S = 2


@dataclass(frozen=True)
class Header:
    series: str
    is_slide: bool
    """Otherwise it is from radiology, or a report or an annotation."""
    is_level: bool
    """Otherwise it is the label or an overview."""


def may_be_dicom(path: PurePath) -> bool:
    """Archives of hospitals write names without a suffix, such as `IM000001` or a UID."""
    return path.suffix.lower() == ".dcm" or bool(re.fullmatch(r"[^.]*\d[^.]*|[\w.-]*\.\d+", path.name))


def header_of(path: Path) -> Header | None:
    """None for what is not DICOM, or is damaged from its start."""
    try:
        stat = path.stat()
        return _header(path, stat.st_size, stat.st_mtime_ns) if path.is_file() else None
    except OSError:
        return None


def series_in(folder: Path) -> dict[str, list[Path]]:
    """The files of each slide in the folder, with its largest level first."""
    names = tuple(os.listdir(folder))  # noqa: PTH208
    return _series_among(folder, names, int(time.monotonic() / _FRESH_S))


def series_files(path: Path) -> list[Path]:
    header = header_of(path)
    return series_in(path.parent).get(header.series, [path]) if header and header.is_slide else [path]


def series_name(path: Path) -> str:
    """Files are mostly named by level or UID, so a series with a folder to itself takes the folder's name."""
    own, stem = series_files(path), re.sub(r"(?i)\.dcm$", "", path.name)
    others = [file.name for files in series_in(path.parent).values() if files[0] != own[0] for file in files]
    if not others and (len(own) > 1 or re.fullmatch(r"(?i)(im?g?)?[\d._-]{7,}", stem)):
        folder = path.absolute().parent
        return (folder.parent if folder.name.lower() == "dicom" else folder).name or stem
    start = os.path.commonprefix([file.name for file in own])  # noqa: RUF071 (of names, letter by letter)
    shared = re.match(r"(.+)[ _-]", start) if len(own) > 1 else None
    return shared[1] if shared and not any(name.startswith(shared[0]) for name in others) else stem


@lru_cache(maxsize=4)
def _series_among(folder: Path, names: tuple[str, ...], moment: int) -> dict[str, list[Path]]:
    """Kept for a moment, since each slide of a crowded folder asks for all of it."""
    ranked = defaultdict(list)
    for path in (folder / name for name in names if not name.startswith(".")):
        if may_be_dicom(path) and (header := header_of(path)) and header.is_slide:
            ranked[header.series].append((not header.is_level, -path.stat().st_size, path))
    return {series: [path for *_, path in sorted(files)] for series, files in ranked.items()}


@lru_cache(maxsize=50_000)
def _header(path: Path, size_bytes: int, modified_ns: int) -> Header | None:
    """Only the file's start is parsed, and in Python, so this is safe before the file has been checked."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head[128:132] != b"DICM" or _DEFLATED in head:
        return None
    import pydicom

    pydicom.config.logger.disabled = True  # Its complaints quote the values that they are about.
    try:
        with warnings.catch_warnings(action="ignore"):
            tags = pydicom.filereader.read_partial(io.BytesIO(head), lambda tag, vr, length: tag > _SERIES_TAG)
            is_slide = tags.file_meta.MediaStorageSOPClassUID == _WHOLE_SLIDE
            series = str(tags.SeriesInstanceUID) if is_slide else ""
            return Header(series, is_slide, "VOLUME" in tags.get("ImageType", ()))
    except Exception:  # A damaged header raises errors of every kind.
        return None
