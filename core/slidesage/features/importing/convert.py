"""Copying another tool's features into one layout, and checking them on the way."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

import h5py
import numpy as np

from slidesage.arrays import Floats
from slidesage.errors import SlideError, SlideSageError
from slidesage.features.importing.corners import FARTHEST
from slidesage.features.importing.layout import Imported, Layout
from slidesage.features.importing.names import FEATURE_SUFFIXES, READERS
from slidesage.features.importing.source import Matrix, Placement, Source
from slidesage.files import written_whole
from slidesage.progress import Progress, tracked, unwatched
from slidesage.slides.formats import suffix_among
from slidesage.slides.isolation import LIMITS, isolated

_UNSAID = Layout()


def import_isolated(path: Path, out: Path, layout: Layout = _UNSAID, progress: Progress = unwatched) -> Imported:
    """In a child process, since damage can crash or hang the HDF5 library. An array that is mapped counts as memory."""
    limits = replace(LIMITS, memory_bytes=LIMITS.memory_bytes + 2 * (path.stat().st_size if path.exists() else 0))
    return isolated(partial(import_features, path, out, layout), progress, limits)


def import_features(path: Path, out: Path, layout: Layout = _UNSAID, progress: Progress = unwatched) -> Imported:
    """Write `features` [N, D] to `out`, and `coords` [N, 2] where the patches' places are known."""
    if layout.side is not None:
        _check_side(layout.side)
    with _opened(path, layout) as source, written_whole(out) as temporary, h5py.File(temporary, "w") as file:
        placement = source.placement and _write_coords(file, source.placement)
        sha256 = _write_features(file, source.features, progress)
        progress(1.0)
    return Imported(
        tool=source.tool,
        patches=source.features.rows,
        dimensions=source.features.columns,
        encoder=source.encoder,
        unit=placement.unit if placement else None,
        side=placement.side if placement else None,
        extent=tuple(placement.corners.max(axis=0).tolist()) if placement else None,
        sha256=sha256,
        patch_px=round(source.patch_px) if source.patch_px else None,
        patch_mpp=source.patch_mpp,
        weights_sha256=source.weights_sha256,
        precision=source.precision,
        slide_sha256=source.slide_sha256,
        slide_width_px=round(source.slide_width_px) if source.slide_width_px else None,
    )


@contextmanager
def _opened(path: Path, layout: Layout) -> Iterator[Source]:
    suffix = suffix_among(path.name, FEATURE_SUFFIXES)
    if not suffix:
        raise SlideError(f"This is not a feature file. Choose one that ends in {', '.join(FEATURE_SUFFIXES)}.")
    if not path.exists():
        raise SlideError("The file does not exist. Check its path.")
    reader = import_module(f"{__package__}.{READERS[suffix]}")
    with ExitStack() as stack:
        with _reading():
            source = stack.enter_context(reader.opened(path, layout))
        yield source


@contextmanager
def _reading() -> Iterator[None]:
    """Each library fails on damage in ways of its own. Writing stays outside, so a full disk is not called damage."""
    try:
        yield
    except (SlideSageError, ImportError, MemoryError):
        raise
    except PermissionError as error:
        raise SlideError("The file may not be read. Check its permissions.") from error
    except Exception as error:
        raise SlideError("The file is damaged, or is not what its name says. Copy or export it again.") from error


def _write_features(file: h5py.File, features: Matrix, progress: Progress) -> str:
    """Returns the SHA-256 of the values as float32."""
    digest, unusable = hashlib.sha256(), 0
    for run in tracked(features.runs, progress):
        block = _block(features, run)
        unusable += int((~np.isfinite(block)).any(axis=1).sum())
        digest.update(np.ascontiguousarray(block, "<f4").data)
        file.require_dataset("features", (features.rows, features.columns), block.dtype)[run] = block
    if unusable:
        raise SlideError(
            f"{unusable:,} of {features.rows:,} rows of features hold values that are not finite (NaN or infinity). "
            "Extract them again, at full precision."
        )
    return digest.hexdigest()


def _block(features: Matrix, run: slice) -> Floats:
    # What overflows float32 becomes infinite, and is refused as such.
    with _reading(), np.errstate(over="ignore"):
        block = features.read(run)
        return np.asarray(block, np.float16 if block.dtype.type is np.float16 else np.float32)


def _write_coords(file: h5py.File, placement: Placement) -> Placement:
    """Returns the placement as it was stored: pixels are whole."""
    in_pixels = placement.unit == "px"
    corners = placement.corners.round() if in_pixels else placement.corners
    side = round(placement.side) if in_pixels else float(placement.side)
    _check_side(side)
    coords = file.create_dataset("coords", data=corners.astype(np.int64 if in_pixels else np.float64))
    coords.attrs.update(unit=placement.unit, patch_size_level0=side)
    return Placement(corners, placement.unit, float(side))


def _check_side(side: float) -> None:
    if not 0 < side <= FARTHEST:
        raise SlideError(f"A patch cannot have a side of {side:g}. Give its side in the coordinates' unit.")
