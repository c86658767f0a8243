"""Which files hold features, and which slide each belongs to. Only names are looked at."""

import os
from pathlib import Path

from slidesage.slides.formats import slide_name, suffix_among

READERS = {
    ".h5": "hdf5",
    ".hdf5": "hdf5",
    ".npy": "npy",
    ".pt": "pickled",
    ".pth": "pickled",
    ".zarr": "lazyslide",
    ".zarr.zip": "lazyslide",
}
"""The module of this package whose `opened` reads each suffix. Named, not imported, so that listing stays cheap."""

FEATURE_SUFFIXES = tuple(READERS)
PICKLE_SUFFIXES = tuple(suffix for suffix, reader in READERS.items() if reader == "pickled")
COORDS_ENDING = "_coords.npy"


def feature_name(file_name: str) -> str:
    """The slide's name. Only known suffixes go: `a.1.h5` is `a.1`, and `a.svs.h5` is `a`."""
    return slide_name(without_suffix(file_name))


def without_suffix(file_name: str) -> str:
    return file_name[: len(file_name) - len(suffix_among(file_name, FEATURE_SUFFIXES))]


def find_features(path: Path) -> list[Path]:
    """The file or store itself, or those at any depth of a folder, less what tools leave beside patch features."""
    if not path.is_dir() or _is_store(path):
        return [path]
    found = []
    for folder, subfolders, names in os.walk(path):
        inside = [Path(folder, name) for name in subfolders if not name.startswith((".", "slide_features_"))]
        subfolders[:] = [entry.name for entry in inside if not _is_store(entry)]
        found += [entry for entry in inside if _is_store(entry)]
        found += [Path(folder, n) for n in names if suffix_among(n, FEATURE_SUFFIXES) and not n.startswith(".")]
    among = set(found)
    return sorted(file for file in found if not _is_by_product(file, path, among))


def encoder_of_folder(path: Path) -> str | None:
    """TRIDENT keeps each encoder's files in a folder called `features_<encoder>`."""
    folder = path.absolute().parent.name
    return (folder.removeprefix("features_") or None) if folder.startswith("features_") else None


def _is_store(folder: Path) -> bool:
    # A folder of stores may itself be called `features.zarr`, but then it is no Zarr group.
    return folder.suffix.lower() == ".zarr" and not any(folder.glob("*.zarr"))


def _is_by_product(file: Path, root: Path, among: set[Path]) -> bool:
    if file.name.endswith(COORDS_ENDING):
        return file.with_name(file.name.removesuffix(COORDS_ENDING) + ".npy") in among
    if file.parent.name == "pt_files":
        return file.parent.with_name("h5_files") / f"{file.stem}.h5" in among
    return file.parent.name == "patches" and file.parent != root and file.suffix == ".h5"
