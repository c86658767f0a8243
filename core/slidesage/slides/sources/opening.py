"""Choosing how to read a file, by its content, and saying why where there is no way."""

import struct
from pathlib import Path

import openslide
from tifffile import TiffFile, TiffFileError

from slidesage.errors import SlideError
from slidesage.slides.dicom import header_of
from slidesage.slides.file_sets import HAMAMATSU_SETS, MRXS_INDEX, check_complete
from slidesage.slides.formats import ARCHIVE_SUFFIXES, TO_CONVERT, suffix_among
from slidesage.slides.limits import check_bytes, check_pixels
from slidesage.slides.sources.scanners import open_with_openslide
from slidesage.slides.sources.source import COPY_AGAIN, DamagedFileError, Source
from slidesage.slides.sources.tiffs import is_cut_short, open_tiff
from slidesage.slides.sources.untiled import open_picture

_SIGNATURES = {
    "tiff": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
    "png": (b"\x89PNG",),
    "jpeg": (b"\xff\xd8\xff",),
    "jpeg2000": (b"\0\0\0\x0cjP  ", b"\xff\x4f\xff\x51"),
    "czi": (b"ZISRAWFILE",),
}
_ENDINGS = {"png": b"IEND", "jpeg": b"\xff\xd9", "jpeg2000": b"\xff\xd9"}
_IMPOSTORS = {
    b"version https://git-lfs": "a pointer of Git LFS. Fetch the slide itself with `git lfs pull`",
    b"<!doctype html": "a web page, as a failed download leaves. Download it again",
    b"<html": "a web page, as a failed download leaves. Download it again",
    b"pk\3\4": "a zip archive. Unpack it, or upload it under a name that ends in .zip",
    b"\x1f\x8b": "compressed with gzip. Unpack it",
}
_BAD_INDEX = (
    f"The slide's index ({MRXS_INDEX}, or the .vms file) is damaged, has been edited, or does not fit the files that "
    f"it names. {COPY_AGAIN}"
)
_NO_PLAIN_TIFFS = (".ndpi", ".bif", ".scn")
"""Read without their scanner's rules, these would give overlapping tiles, or the macro image."""


def open_source(path: Path) -> Source:
    """Every fault of the file is a `SlideError`."""
    try:
        source = _open(path)
    except PermissionError:
        raise SlideError("SlideSage may not read the file. Give its account permission.") from None
    except Exception as error:  # Parsers raise errors of every kind for damaged files.
        fault = error if isinstance(error, SlideError) else DamagedFileError()
        if isinstance(fault, DamagedFileError) and path.suffix.lower() in (".mrxs", *HAMAMATSU_SETS):
            raise SlideError(_BAD_INDEX) from None
        raise explained(path, fault) if isinstance(fault, DamagedFileError) else fault from None
    check_pixels(source.width_px, source.height_px)
    return source


def explained(path: Path, damage: SlideError) -> SlideError:
    """An interrupted copy is the commonest damage, and is worth telling apart."""
    if path.is_file() and _is_cut_short(path):
        return SlideError(f"The file is cut short: it ends before its pixels do. {COPY_AGAIN}")
    return damage


def _open(path: Path) -> Source:
    if not path.is_file():
        raise SlideError("The slide's file is missing. Put it back, or add the slide again from where it is now.")
    check_bytes(path.stat().st_size)
    check_complete(path)
    suffix, head = path.suffix.lower(), _head(path)
    kind = _kind(head)
    if suffix in TO_CONVERT and suffix != ".czi":
        raise _to_convert(suffix)
    if suffix == ".mrxs":  # It is itself a JPEG, of the preview.
        if path.suffix != suffix:
            raise SlideError("An MRXS slide is read only where its name ends in .mrxs, in lower case. Rename it.")
        return open_with_openslide(path)
    if kind in _ENDINGS:
        return open_picture(path, kind)
    if kind == "czi":
        try:
            return open_with_openslide(path)
        except SlideError:
            raise _to_convert(".czi") from None
    vendor = openslide.OpenSlide.detect_format(path)
    if vendor == "hamamatsu" and kind != "tiff" and suffix not in HAMAMATSU_SETS:  # Its parts have not been vetted.
        raise SlideError("The file is the index of a Hamamatsu slide. Let its name end in .vms or .vmu.")
    if vendor not in (None, "generic-tiff"):
        return open_with_openslide(path)
    if kind == "tiff" and suffix not in _NO_PLAIN_TIFFS:
        return open_tiff(path)
    if (header := header_of(path)) and not header.is_slide:
        raise SlideError("The file is DICOM, but not of a slide. Choose the series of whole-slide images.")
    raise DamagedFileError() if kind or suffix in HAMAMATSU_SETS else _not_a_slide(path, head)


def _to_convert(suffix: str) -> SlideError:
    what, way_out = TO_CONVERT[suffix]
    return SlideError(f"The file is {what}. {way_out}")


def _not_a_slide(path: Path, head: bytes) -> SlideError:
    if not head.strip(b"\0"):
        return SlideError(f"The file is empty, or starts with nothing but zeros. {COPY_AGAIN}")
    if suffix_among(path.name, ARCHIVE_SUFFIXES):
        return SlideError("The file is not a slide but an archive. Unpack it, or upload it in the browser.")
    what = next((what for start, what in _IMPOSTORS.items() if head.lstrip().lower().startswith(start)), None)
    return SlideError(f"The file is not a slide: it is {what or 'in no format of slides. Export it as SVS or TIFF'}.")


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(256)


def _kind(head: bytes) -> str | None:
    known = next((kind for kind, starts in _SIGNATURES.items() if head.startswith(starts)), None)
    return known or ("dicom" if head[128:132] == b"DICM" else None)


def _is_cut_short(path: Path) -> bool:
    kind = _kind(_head(path))
    if kind in _ENDINGS and path.suffix.lower() != ".mrxs":
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - 64))
            return _ENDINGS[kind] not in file.read()
    if kind != "tiff":
        return False
    try:
        with TiffFile(path) as tiff:
            return is_cut_short(tiff)
    except (struct.error, TiffFileError) as error:
        return isinstance(error, struct.error) or "corrupted IFD" in str(error)
    except Exception:
        return False
