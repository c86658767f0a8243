"""HDF5 files: ours, TRIDENT's, STAMP's, CLAM's, and any other whose datasets the user names."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import h5py

from slidesage.arrays import Floats
from slidesage.encoders.precision import precision_named
from slidesage.errors import SlideError
from slidesage.features.importing.corners import commonest_stride, placed_by_user, read_corners
from slidesage.features.importing.layout import Layout, Unit
from slidesage.features.importing.names import encoder_of_folder, without_suffix
from slidesage.features.importing.safe_hdf5 import check_written, datasets_of, open_hdf5
from slidesage.features.importing.source import (
    SLIDE_LEVEL,
    Matrix,
    Placement,
    Source,
    as_features,
    as_matrix,
    chosen,
    positive,
    text,
)
from slidesage.slides.scale import mpp_at

_OLDEST_STAMP_STRIDE = 224
_OLDEST_STAMP_SIDE_UM = 256.0


@dataclass(frozen=True)
class _Contents:
    path: Path
    layout: Layout
    name: str
    """Of the features' dataset."""
    features: Matrix
    corners: Floats | None
    whole_corners: bool
    """Whether the coordinates are stored as integers."""
    said: Mapping[str, Any]
    """The attributes of the file, of the coordinates and of the features."""

    def placed(self, unit: Unit, side: float | None) -> Placement | None:
        """For a tool whose unit is known. A side that nothing reveals costs the maps, not the slide."""
        if self.corners is None:
            return None
        side = side or self.layout.side or commonest_stride(self.corners)
        return Placement(self.corners, unit, side) if side else None


@contextmanager
def opened(path: Path, layout: Layout) -> Iterator[Source]:
    with open_hdf5(path) as file:
        contents = _contents(file, path, layout)
        yield next(source for tool in _TOOLS if (source := tool(contents)))


def with_trident_patches(path: Path, features: Matrix) -> Source | None:
    """TRIDENT's `.pt` has no coordinates, but its run keeps them, in the same order, in `patches/`."""
    beside = _in_patches_folder(path, "_patches.h5")
    if not beside.is_file():
        return None
    with open_hdf5(beside) as file:
        coords = datasets_of(file)["coords"]
        return _trident(_Contents(path, Layout(), "features", features, _corners(coords, features), True, coords.attrs))


def _contents(file: h5py.File, path: Path, layout: Layout) -> _Contents:
    datasets = datasets_of(file)
    if set(datasets) == {"coords"}:
        raise SlideError("The file holds only the patches' coordinates. Import the file with their features.")
    if text(file.attrs.get("feat_type")) in ("slide", "patient"):
        raise SlideError(SLIDE_LEVEL)
    name = chosen(datasets, layout.features, ("features", "feats"), "dataset")
    features = as_features(datasets[name])
    check_written(datasets[name])
    coords = datasets.get(chosen(datasets, layout.coords, (), "dataset") if layout.coords else "coords")
    if coords is None:
        return _Contents(path, layout, name, features, None, False, {**file.attrs, **datasets[name].attrs})
    said = {**file.attrs, **coords.attrs, **datasets[name].attrs}
    return _Contents(path, layout, name, features, _corners(coords, features), coords.dtype.kind in "iu", said)


def _corners(coords: h5py.Dataset, features: Matrix) -> Floats:
    matrix = as_matrix(coords, "coordinates")
    check_written(coords)
    return read_corners(matrix, features)


def _slidesage(file: _Contents) -> Source | None:
    if "weights_sha256" not in file.said or not (source := _trident(file)):
        return None
    return replace(
        source,
        tool="SlideSage",
        patch_mpp=positive(file.said.get("patch_mpp")),
        weights_sha256=text(file.said["weights_sha256"]),
        precision=precision_named(text(file.said.get("precision"))),
        slide_sha256=text(file.said.get("slide_sha256")),
    )


def _trident(file: _Contents) -> Source | None:
    if not {"patch_size_level0", "savetodir"} & set(file.said):
        return None
    # A file that was imported before has this layout too, and may be in micrometres.
    unit: Unit = "um" if text(file.said.get("unit")) == "um" else "px"
    magnification = positive(file.said.get("target_magnification"))
    return Source(
        "TRIDENT",
        file.features,
        file.placed(unit, positive(file.said.get("patch_size_level0")) or _clam_side(file.said)),
        text(file.said.get("encoder")) or encoder_of_folder(file.path),
        positive(file.said.get("patch_size")),
        mpp_at(magnification) if magnification else None,
        slide_width_px=positive(file.said.get("level0_width")),
    )


def _stamp(file: _Contents) -> Source | None:
    side_um = positive(file.said.get("tile_size_um"))
    if side_um is None and text(file.said.get("unit")) == "um":
        side_um = positive(file.said.get("tile_size"))  # Its name before version 2.1.
    if side_um is None:
        return None
    side_px = positive(file.said.get("tile_size_px"))
    mpp = side_um / side_px if side_px else None
    return Source("STAMP", file.features, file.placed("um", side_um), text(file.said.get("extractor")), side_px, mpp)


def _oldest_stamp(file: _Contents) -> Source | None:
    """Its coordinates are pixels of a slide that was scaled so that 224 of them span 256 µm."""
    if file.name != "feats" or file.layout.unit or file.corners is None:
        return None
    if commonest_stride(file.corners) != _OLDEST_STAMP_STRIDE:
        return None
    mpp = _OLDEST_STAMP_SIDE_UM / _OLDEST_STAMP_STRIDE
    placement = Placement(file.corners * _OLDEST_STAMP_SIDE_UM / _OLDEST_STAMP_STRIDE, "um", _OLDEST_STAMP_SIDE_UM)
    return Source("STAMP", file.features, placement, text(file.said.get("extractor")), _OLDEST_STAMP_STRIDE, mpp)


def _clam(file: _Contents) -> Source | None:
    """Known only by its bare `features` and whole-number `coords`."""
    if file.name != "features" or not file.whole_corners or file.layout.coords not in (None, "coords"):
        return None
    if "um" in (file.layout.unit, text(file.said.get("unit"))):
        return None
    said = {**_clam_patching(file.path), **file.said}
    placement = file.placed("px", _clam_side(said))
    return Source("CLAM", file.features, placement, text(said.get("encoder")), positive(said.get("patch_size")))


def _any_other(file: _Contents) -> Source:
    placement = None if file.corners is None else placed_by_user(file.corners, file.layout)
    return Source("HDF5", file.features, placement, text(file.said.get("encoder")))


_TOOLS: tuple[Callable[[_Contents], Source | None], ...] = (
    _slidesage,
    _trident,
    _stamp,
    _oldest_stamp,
    _clam,
    _any_other,
)
"""The first that recognises a file reads it."""


def _clam_patching(path: Path) -> dict[str, Any]:
    beside = _in_patches_folder(path, ".h5")
    if not beside.is_file():
        return {}
    with open_hdf5(beside) as file:
        coords = datasets_of(file).get("coords")
        return {} if coords is None else dict(coords.attrs)


def _clam_side(said: Mapping[str, Any]) -> float | None:
    """CLAM's `patch_size` is in pixels of the level that it cut from."""
    side = positive(said.get("patch_size"))
    downsample = 1.0 if said.get("patch_level") == 0 else positive(said.get("downsample"))
    return side * downsample if side and downsample else None


def _in_patches_folder(path: Path, ending: str) -> Path:
    return path.absolute().parent.parent / "patches" / (without_suffix(path.name) + ending)
