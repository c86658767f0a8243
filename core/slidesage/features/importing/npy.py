"""NumPy's `.npy`, with coordinates in `<slide>_coords.npy` where there are any."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from slidesage.errors import SlideError
from slidesage.features.importing.corners import placed_by_user, read_corners
from slidesage.features.importing.layout import Layout
from slidesage.features.importing.names import COORDS_ENDING, without_suffix
from slidesage.features.importing.source import Source, as_features, as_matrix


@contextmanager
def opened(path: Path, layout: Layout) -> Iterator[Source]:
    features, placement = as_features(_mapped(path)), None
    beside = path.with_name(without_suffix(path.name) + COORDS_ENDING)
    if beside.is_file():
        placement = placed_by_user(read_corners(as_matrix(_mapped(beside), "coordinates"), features), layout)
    yield Source("NumPy", features, placement)


def _mapped(path: Path) -> np.ndarray:
    """Mapping never unpickles, and fails at once where the header declares more than the file holds."""
    try:
        mapped: np.ndarray = np.lib.format.open_memmap(path, mode="r")
    except ValueError as error:
        raise SlideError(
            "The file is cut short, or is not a plain array: pickled objects are not read. "
            "Save an array of numbers with numpy.save."
        ) from error
    return mapped
