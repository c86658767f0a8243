"""What every reader hands over, and the checks that need only an array's declared shape."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slidesage.arrays import Floats
from slidesage.encoders.precision import Precision
from slidesage.errors import SlideError
from slidesage.features.importing.layout import Unit

MOST_PATCHES = 2_000_000
MOST_DIMENSIONS = 16_384
MOST_VALUES = 1_000_000_000
_MOST_LISTED = 20

# CLAM and TRIDENT store a chunk for each row, and HDF5 takes kilobytes of memory for every chunk of one read.
ROWS_AT_ONCE = 2048

SLIDE_LEVEL = "The file holds one vector for the whole slide, not one for each patch. Import the patch features."


@dataclass(frozen=True)
class Matrix:
    """Numbers that are read a run of rows at a time."""

    rows: int
    columns: int
    read: Callable[[slice], NDArray[Any]]

    @property
    def runs(self) -> list[slice]:
        return [slice(start, start + ROWS_AT_ONCE) for start in range(0, self.rows, ROWS_AT_ONCE)]


@dataclass(frozen=True)
class Placement:
    corners: Floats
    """[patches, 2]: x and y of each top left corner."""
    unit: Unit
    side: float


@dataclass(frozen=True)
class Source:
    tool: str
    features: Matrix
    placement: Placement | None = None
    encoder: str | None = None
    patch_px: float | None = None
    patch_mpp: float | None = None
    weights_sha256: str | None = None
    slide_sha256: str | None = None
    slide_width_px: float | None = None
    precision: Precision | None = None


def as_matrix(array: Any, what: str, to_numpy: Callable[[Any], NDArray[Any]] = np.asarray) -> Matrix:
    """`array` is anything with a shape and slices. It is not read here, since a tiny file can declare a huge one."""
    shape = tuple(array.shape or ())
    batched = len(shape) == 3 and shape[0] == 1
    if 0 in shape:
        raise SlideError(f"The {what} are empty. Check that tissue was found on this slide, or leave it out.")
    if len(shape) != 2 and not batched:
        raise SlideError(f"The {what} have the shape {list(shape)}. Save them with one row for each patch.")
    rows, columns = map(int, shape[-2:])
    if rows > MOST_PATCHES or columns > MOST_DIMENSIONS or rows * columns > MOST_VALUES:
        raise SlideError(
            f"The {what} are declared as {rows:,} rows of {columns:,} values. The limits are {MOST_PATCHES:,} rows, "
            f"{MOST_DIMENSIONS:,} values a row and {MOST_VALUES:,} in all. Check that the file holds one slide."
        )
    if isinstance(array.dtype, np.dtype) and array.dtype.kind not in "fiu":
        raise SlideError(f"The {what} are not real numbers ({array.dtype}). Save them as float32.")
    return Matrix(rows, columns, lambda run: to_numpy(array[0, run] if batched else array[run]))


def as_features(array: Any, to_numpy: Callable[[Any], NDArray[Any]] = np.asarray) -> Matrix:
    if len(array.shape or ()) == 1 and array.shape[0] > 0:
        raise SlideError(SLIDE_LEVEL)
    return as_matrix(array, "features", to_numpy)


def check_chunks(chunks: tuple[int, ...] | None) -> None:
    """A chunk is unpacked whole, and may be declared larger than its array."""
    if math.prod(chunks or ()) > MOST_VALUES:
        raise SlideError(f"The file is stored in chunks of over {MOST_VALUES:,} values. Save it with smaller ones.")


def chosen(names: Collection[str], given: str | None, usual: Collection[str], kind: str) -> str:
    """The name that the user gave, or else the one usual name that the file has."""
    matches = [name for name in ([given.strip("/")] if given else usual) if name in names]
    if len(matches) == 1:
        return matches[0]
    cause = (
        f"The file has no {kind} called “{given}”." if given else f"It is not clear which {kind} holds the features."
    )
    listed = ", ".join(sorted(names)[:_MOST_LISTED]) + (", …" if len(names) > _MOST_LISTED else "")
    raise SlideError(f"{cause} Name one of these: {listed}." if names else f"The file has no {kind}. Export it again.")


def positive(value: Any) -> float | None:
    """A size that a file records, or None where it is missing or no size."""
    try:
        number = float(np.ravel(value)[0])
    except (TypeError, ValueError, IndexError):
        return None
    return number if 0 < number < math.inf else None


def text(value: Any) -> str | None:
    """A name that a file records. TRIDENT writes a missing one as the word None."""
    name = value.decode(errors="replace") if isinstance(value, bytes) else value
    return str(name) if isinstance(name, str) and name not in ("", "None") else None
