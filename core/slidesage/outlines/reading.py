"""Any file of outlines, told by its contents. To add a format, write a reader and list it here."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from slidesage.errors import OutlineError, SlideSageError
from slidesage.files import as_text, collector_paused
from slidesage.outlines import limits
from slidesage.outlines.formats import aperio, asap, dsa, geojson, masks
from slidesage.outlines.shapes import Drawing
from slidesage.slides.formats import suffix_among

OUTLINE_SUFFIXES = (".geojson", ".json", ".xml", ".annotations", ".png", ".ome.tiff", ".ome.tif", ".tiff", ".tif")


@dataclass(frozen=True)
class Format:
    title: str
    given_as: type | tuple[type, ...]
    """An image stays a path, XML is text, and JSON is parsed."""
    recognises: Callable[[Any], object]
    read: Callable[[Any], Drawing]


FORMATS = (
    Format("ASAP XML", str, re.compile(r"<ASAP_Annotations[\s/>]").search, asap.read),
    Format("Aperio XML", str, re.compile(r"<Annotations[\s/>]").search, aperio.read),
    Format("QuPath GeoJSON", (dict, list), geojson.recognises, geojson.read),
    Format("Digital Slide Archive JSON", (dict, list), dsa.recognises, dsa.read),
    Format("a label mask in PNG or TIFF", Path, Path.is_file, masks.read),
)
_EXPORT = f"Export it as {', '.join(format.title for format in FORMATS[:-1])} or {FORMATS[-1].title}."
_PACKED = (b"PK\x03\x04", b"\x1f\x8b", b"\xac\xed")
"""Zip and gzip, which QuPath offers on export, and its own .qpdata."""


@collector_paused()
def read_drawing(path: Path, name: str | None = None) -> Drawing:
    """`name` is what errors call the file, if not by its own."""
    try:
        content = _content(path)
        for format in FORMATS:
            if isinstance(content, format.given_as) and format.recognises(content):
                return format.read(content)
        raise OutlineError(f"Its format is not known. {_EXPORT}")
    except SlideSageError as error:
        cause = str(error)
    except OSError as error:
        cause = f"It does not open ({error.strerror}). Check that it is there and may be read."
    except RecursionError:
        cause = "It is nested more deeply than any annotation tool writes. Export it again."
    raise OutlineError(f"'{name or path.name}' cannot be read as outlines. {cause}")


def outlined_name(file_name: str) -> str:
    """The file's name without its suffix, which is how it finds its slide."""
    return file_name[: len(file_name) - len(suffix_among(file_name, OUTLINE_SUFFIXES))]


def _content(path: Path) -> object:
    with path.open("rb") as file:
        if (start := file.read(4)) in masks.SIGNATURES:
            return path
    if start.startswith(_PACKED):
        raise OutlineError("It is packed, or a program's own project file. Unpack it, or export GeoJSON or XML.")
    if path.stat().st_size > limits.MOST_BYTES:
        raise OutlineError(
            f"It is over {limits.MOST_BYTES // 10**6} MB. Export only the layers that are to be measured."
        )
    text = as_text(path.read_bytes()).strip()
    if not text.startswith(("{", "[", "<")):
        found = f"starts with {text[:20]!r}, as neither JSON nor XML does" if text else "is empty"
        raise OutlineError(f"It {found}. {_EXPORT}")
    limits.check_unparsed(text)
    if text.startswith("<"):
        return text
    try:
        return json.loads(text)
    except ValueError as error:
        raise OutlineError(f"Its JSON is damaged or cut short ({error}). Export it again.") from error
