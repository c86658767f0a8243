"""The names that slides' files have, and what a slide is called."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

SCANNER_SUFFIXES = (".svs", ".ndpi", ".mrxs", ".dcm", ".vms", ".vmu", ".scn", ".bif", ".svslide", ".avs", ".qptiff")
TIFF_SUFFIXES = (".ome.tiff", ".ome.tif", ".ome.btf", ".tif", ".tiff", ".btf", ".tf8")
PICTURE_SUFFIXES = (".jp2", ".j2k", ".jpx", ".png", ".jpg", ".jpeg")

TO_OME_TIFF = "Convert it with `bioformats2raw IN TMP` and then `raw2ometiff --rgb TMP OUT.ome.tif`."
TO_CONVERT = {
    ".czi": ("a Zeiss CZI file, of which only brightfield scans without JPEG XR compression are read", TO_OME_TIFF),
    ".vsi": ("an Olympus VSI file, which SlideSage does not read", TO_OME_TIFF),
    ".isyntax": (
        "a Philips iSyntax file, which SlideSage does not read",
        "Export it as TIFF from the scanner's software, or convert it with `isyntax2raw` and then `raw2ometiff --rgb`.",
    ),
    ".kfb": ("a KFBIO file, which SlideSage does not read", "Convert it to SVS with the scanner's own converter."),
}
"""What each is, and the way out. They count as slides, so that nobody's scan goes missing without a word."""

SLIDE_SUFFIXES = (*SCANNER_SUFFIXES, *TIFF_SUFFIXES, *PICTURE_SUFFIXES, *TO_CONVERT)
ARCHIVE_SUFFIXES = (".zip", ".tar")


def suffix_among(file_name: str, suffixes: Collection[str] = SLIDE_SUFFIXES) -> str:
    """The known suffix that the name ends in, in lower case, or an empty string."""
    return next((suffix for suffix in suffixes if file_name.lower().endswith(suffix)), "")


def slide_name(file_name: str) -> str:
    """The file's name without a known suffix. Other dots stay: `a.1.svs` is `a.1`."""
    return file_name[: len(file_name) - len(suffix_among(file_name))]


def find_files(path: Path, suffixes: Collection[str] = SCANNER_SUFFIXES + TIFF_SUFFIXES) -> Iterator[Path]:
    """The file itself, or the files with these suffixes at any depth of a folder. Hidden names are passed over."""
    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, n) for n in sorted(names) if suffix_among(n, suffixes) and not n.startswith("."))
