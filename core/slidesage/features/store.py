"""Feature files: HDF5 in TRIDENT's layout, with what that layout leaves unsaid as further attributes.

A file can also be a subset of another, with the numbers of its rows in place of a copy. The readers here take both.
"""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import h5py
import numpy as np

from slidesage.arrays import Flags, Floats, Integers
from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.precision import EXACT, PRECISIONS, Precision
from slidesage.files import written_whole
from slidesage.slides.patches import PatchGrid, PatchSize
from slidesage.slides.scale import magnification_at

ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class FeatureSpace:
    """Vectors can be compared only where all of this agrees. Equal widths are not enough."""

    encoder: str
    weights_sha256: str
    preprocessing: str
    patch_px: int
    patch_mpp: float
    in_text_space: bool
    precision: Precision = EXACT
    """One for all the slides of a cohort. A faithful one gives the same space, so it is no `difference`."""

    @property
    def patch(self) -> PatchSize:
        return PatchSize(self.patch_px, self.patch_mpp)

    def difference(self, other: "FeatureSpace") -> str | None:
        """What is known to differ. Features from other tools leave some of this empty, or zero."""
        if self.weights_sha256 and other.weights_sha256:
            if self.weights_sha256 != other.weights_sha256:
                return f"other weights ('{other.encoder}', not '{self.encoder}')"
        elif self.encoder and other.encoder and self.encoder != other.encoder:
            return f"another encoder ('{other.encoder}', not '{self.encoder}')"
        if self.encoder and other.encoder and self.in_text_space != other.in_text_space:
            return f"vectors that are {'' if other.in_text_space else 'not '}projected into the text space"
        if len({self.preprocessing, other.preprocessing} - {"imported"}) > 1:
            return "pixels that were resized or normalised in another way"
        ours, theirs = self.patch.side_um, other.patch.side_um
        if ours and theirs and not math.isclose(ours, theirs, rel_tol=0.05):
            return f"other patches ({theirs:g} µm, not {ours:g} µm)"
        return None


@dataclass(frozen=True)
class Origin:
    """The slide that features were taken from."""

    name: str
    slide_sha256: str
    slide_mpp: float
    level0_width: int
    level0_height: int


def encoder_name(spec: EncoderSpec) -> str:
    """As files record it. A folder's place on this machine is nobody else's business."""
    return spec.title if spec.folder else spec.name


def feature_space(
    spec: EncoderSpec, weights_sha256: str, patch: PatchSize, precision: Precision = EXACT
) -> FeatureSpace:
    preprocessing = json.dumps(asdict(spec.preprocessing))
    return FeatureSpace(
        encoder_name(spec),
        weights_sha256,
        preprocessing,
        patch.side_px,
        patch.mpp,
        spec.reads_text and not spec.needs_projection,
        precision,
    )


def write_features(
    path: Path, blocks: Iterable[Floats], dimensions: int, grid: PatchGrid, space: FeatureSpace, origin: Origin
) -> None:
    """`blocks` are runs of rows, which together have one row for each patch of the grid."""
    with written_whole(path) as temporary, h5py.File(temporary, "w") as file:
        features, row = file.create_dataset("features", (len(grid), dimensions), np.float32), 0
        for block in blocks:
            features[row : row + len(block)] = block
            row += len(block)
        features.attrs.update(asdict(space) | asdict(origin), icc_applied=False)
        file.create_dataset("coords", data=grid.corners_px, dtype=np.int64).attrs.update(
            name=origin.name,
            patch_size=space.patch_px,
            patch_size_level0=grid.side_px,
            level0_magnification=round(magnification_at(origin.slide_mpp)),
            target_magnification=round(magnification_at(space.patch_mpp)),
            level0_width=origin.level0_width,
            level0_height=origin.level0_height,
            overlap=0,
        )


def write_subset(path: Path, source: Path, kept: Flags) -> None:
    """`kept` has a flag for each patch of `source`. To be read, the file's folder must lie beside that of `source`."""
    whole, rows = _resolved(source)
    with _opened(source) as original, written_whole(path) as temporary, h5py.File(temporary, "w") as file:
        file["rows"] = np.flatnonzero(kept) if rows is None else rows[kept]
        file["rows"].attrs["of_folder"] = whole.parent.name
        if "coords" in original:
            file.create_dataset("coords", data=original["coords"][:][kept]).attrs.update(original["coords"].attrs)


def precision_of(path: Path, space: FeatureSpace) -> Precision | None:
    """Of a file that is otherwise in this very space."""
    return next((one for one in PRECISIONS if was_made_from(path, replace(space, precision=one))), None)


def was_made_from(path: Path, space: FeatureSpace, origin: Origin | None = None) -> bool:
    """Whether the file exists and is in this very space, and of this very slide if one is given."""
    if not h5py.is_hdf5(path):
        return False
    with _opened(path) as file:
        stored = dict(file["features"].attrs) if "features" in file else {}
    return all(
        stored.get(name) == value for name, value in (asdict(space) | (asdict(origin) if origin else {})).items()
    )


def read_features(path: Path) -> Floats:
    """[patches, dimensions]."""
    with _opened(path) as file:
        if "features" in file:
            return np.asarray(file["features"], np.float32)
    return np.concatenate(list(feature_blocks(path)))


def feature_blocks(path: Path) -> Iterator[Floats]:
    """The features in runs of rows, so that memory does not grow with the slide."""
    whole, rows = _resolved(path)
    with _opened(whole) as file:
        features = file["features"]
        for start in range(0, len(features), ROWS_AT_ONCE):
            if rows is None:
                yield np.asarray(features[start : start + ROWS_AT_ONCE], np.float32)
            # HDF5 reads a run much faster than it picks rows.
            elif len(wanted := rows[slice(*np.searchsorted(rows, (start, start + ROWS_AT_ONCE)))]):
                yield np.asarray(features[wanted[0] : wanted[-1] + 1][wanted - wanted[0]], np.float32)


def read_rows(path: Path, rows: Integers) -> Floats:
    """These rows, which must be in rising order."""
    whole, among = _resolved(path)
    with _opened(whole) as file:
        return np.asarray(file["features"][rows if among is None else among[rows]], np.float32)


def read_dimension(path: Path, dimension: int) -> Floats:
    """Its value for each patch."""
    whole, rows = _resolved(path)
    with _opened(whole) as file:
        values = np.asarray(file["features"][:, dimension], np.float32)
    return values if rows is None else values[rows]


def count_patches(path: Path) -> int:
    with _opened(path) as file:
        return len(file["features" if "features" in file else "rows"])


def read_grid(path: Path, slide_mpp: float | None = None) -> PatchGrid:
    """The slide's scale is needed for imported coordinates that are in microns."""
    with _opened(path) as file:
        coords = file["coords"]
        per_px = slide_mpp if coords.attrs.get("unit") == "um" else 1
        if per_px is None:
            raise ValueError("coordinates in microns need the slide's scale")
        return PatchGrid(
            np.rint(coords[:] / per_px).astype(np.int64), round(coords.attrs["patch_size_level0"] / per_px)
        )


def _resolved(path: Path) -> tuple[Path, Integers | None]:
    """The file that holds the values, and which of its rows are meant, if not all."""
    with _opened(path) as file:
        if "features" in file:
            return path, None
        return path.parent.parent / file["rows"].attrs["of_folder"] / path.name, file["rows"][:]


def _opened(path: Path) -> h5py.File:
    # A feature file never changes once it has its name, and HDF5's locks fail on network disks.
    return h5py.File(path, "r", locking=False)
