"""Which files are slides, and what a slide is called."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

SLIDE_SUFFIXES = (
    ".ome.tiff",
    ".ome.tif",
    ".svs",
    ".tif",
    ".tiff",
    ".ndpi",
    ".scn",
    ".bif",
    ".svslide",
    ".czi",
    ".mrxs",
)


def suffix_among(file_name: str, suffixes: Collection[str] = SLIDE_SUFFIXES) -> str:
    """The known suffix that the name ends in, in lower case, or an empty string."""
    return next((suffix for suffix in suffixes if file_name.lower().endswith(suffix)), "")


def slide_name(file_name: str) -> str:
    """The file's name without a known suffix. Other dots stay: `a.1.svs` is `a.1`."""
    return file_name[: len(file_name) - len(suffix_among(file_name))]


def find_files(path: Path, suffixes: Collection[str] = SLIDE_SUFFIXES) -> Iterator[Path]:
    """The file itself, or the files with these suffixes at any depth of a folder. Hidden names are passed over."""
    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, n) for n in sorted(names) if suffix_among(n, suffixes) and not n.startswith("."))


def slide_files(path: Path) -> list[Path]:
    """All the files of one slide, the one to open first. An MRXS slide keeps its pixels in a folder beside it."""
    if suffix_among(path.name) == ".mrxs":
        return [path, *find_files(path.with_suffix(""), (".dat", ".ini"))] if path.with_suffix("").is_dir() else [path]
    return [path]
