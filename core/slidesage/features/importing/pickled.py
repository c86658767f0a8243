"""PyTorch's `.pt`: CLAM's tensor, TRIDENT's NumPy array, or a dictionary of either."""

import pickle
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slidesage.errors import SlideError
from slidesage.features.importing.corners import placed_by_user, read_corners
from slidesage.features.importing.hdf5 import with_trident_patches
from slidesage.features.importing.layout import Layout
from slidesage.features.importing.names import encoder_of_folder
from slidesage.features.importing.source import Source, as_features, as_matrix, chosen

_NOT_PLAIN = (
    "The file is damaged, or holds something other than tensors or plain NumPy arrays, which could run code. "
    "Save only the features, as a tensor."
)


class _PickledType:
    """Stands in for `numpy.dtype` while unpickling."""

    def __init__(self, code: str, *_: object) -> None:
        self.dtype = np.dtype(code)
        if self.dtype.kind not in "fiu":
            raise SlideError(_NOT_PLAIN)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


class _PickledArray:
    """Stands in for NumPy's own constructors, with which a pickle could turn bytes into pointers to objects."""

    def __init__(self, *_: object) -> None:
        self.array: NDArray[Any] = np.empty(0)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _, shape, kind, by_column, content = state
        self.array = np.frombuffer(content, kind.dtype).reshape(shape, order="F" if by_column else "C")


_STAND_INS: list[Any] = [
    (_PickledType, "numpy.dtype"),
    (_PickledArray, "numpy.ndarray"),
    (_PickledArray, "numpy.core.multiarray._reconstruct"),
    (_PickledArray, "numpy._core.multiarray._reconstruct"),
]


@contextmanager
def opened(path: Path, layout: Layout) -> Iterator[Source]:
    loaded = _load(path)
    if isinstance(loaded, dict):
        yield _named({str(name): _plain(value) for name, value in loaded.items() if _is_plain(value)}, layout)
        return
    features = as_features(_plain(loaded), _to_numpy)
    if isinstance(loaded, _PickledArray) and (encoder := encoder_of_folder(path)):
        yield with_trident_patches(path, features) or Source("TRIDENT", features, encoder=encoder)
    else:
        yield Source("CLAM" if path.absolute().parent.name == "pt_files" else "PyTorch", features)


def _named(arrays: dict[str, Any], layout: Layout) -> Source:
    features = as_features(arrays[chosen(arrays, layout.features, ("features", "feats"), "tensor")], _to_numpy)
    coords = arrays.get(chosen(arrays, layout.coords, (), "tensor") if layout.coords else "coords")
    if coords is None:
        return Source("PyTorch", features)
    corners = read_corners(as_matrix(coords, "coordinates", _to_numpy), features)
    return Source("PyTorch", features, placed_by_user(corners, layout))


def _load(path: Path) -> object:
    import torch

    try:
        with torch.serialization.safe_globals(_STAND_INS):
            return torch.load(path, map_location="cpu", weights_only=True, mmap=zipfile.is_zipfile(path))
    except pickle.UnpicklingError as error:
        raise SlideError(_NOT_PLAIN) from error


def _is_plain(value: object) -> bool:
    import torch

    if isinstance(value, torch.Tensor):
        return value.layout == torch.strided and not value.is_complex()
    return isinstance(value, _PickledArray)


def _plain(value: Any) -> Any:
    if not _is_plain(value):
        raise SlideError(_NOT_PLAIN)
    return value.array if isinstance(value, _PickledArray) else value.detach()


def _to_numpy(rows: Any) -> NDArray[Any]:
    import torch

    # NumPy has no bfloat16.
    return np.asarray(rows.float() if rows.dtype is torch.bfloat16 else rows)
