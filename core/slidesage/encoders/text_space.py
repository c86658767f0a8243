"""From stored features to the space that they share with text, with no slide read again."""

from pathlib import Path

import numpy as np

from slidesage.arrays import Floats
from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.tensors import loading, read_tensors
from slidesage.errors import EncoderError

_PROJECTION = {"conch": "visual.proj_contrast", "musk": "vision_head.weight"}
_STORED_TRANSPOSED = {"musk"}
_LAST_NORM = {"conch": "visual.ln_contrast", "musk": "beit3.encoder.layer_norm.A"}
_ROWS_EXAMINED = 512
_FEWEST_RESCALED_ROWS = 16


def load_projection(spec: EncoderSpec, folder: Path, width: int | None = None) -> Floats:
    """[stored width, text width], so that `features @ projection` is in the text space, though not of unit length.

    `width` is the stored width, where that is not the encoder's own. MUSK's multi-scale rows are 2048 wide: the
    ordinary 1024 values, then those of an enlarged image, which the text never met. The matrix then has 1024 further
    rows of zeros, which drop the second half. An encoder that reads text and needs no projection has the identity.
    """
    width = width or spec.dimensions
    if not spec.reads_text:
        raise EncoderError(f"{spec.title} does not read text. Give example images of each concept instead.")
    if width not in (spec.dimensions, *spec.other_dimensions):
        raise EncoderError(
            f"The features are {width} wide, and those of {spec.title} are {spec.dimensions}. "
            "Choose the encoder that made them."
        )
    if not spec.needs_projection:
        return np.eye(width, dtype=np.float32)
    (matrix,) = _read(spec, folder, [_PROJECTION[spec.family]], (spec.dimensions, spec.dimensions))
    return np.pad(matrix.T if spec.family in _STORED_TRANSPOSED else matrix, ((0, width - spec.dimensions), (0, 0)))


def is_projected(spec: EncoderSpec, folder: Path, features: Floats) -> bool | None:
    """Whether features [patches, width] of this encoder are in the text space already. None where they cannot tell.

    An unprojected row comes straight from a layer norm, so undoing that norm's weight and bias leaves mean 0 and
    variance 1. The projection destroys this. Features of another encoder lack it too, and so count as projected.
    """
    if not spec.needs_projection:
        return spec.reads_text
    if features.shape[1] != spec.dimensions:
        return False if features.shape[1] in spec.other_dimensions else None
    rows = features[:: max(1, len(features) // _ROWS_EXAMINED)].astype(np.float64)
    rows = rows[np.isfinite(rows).all(axis=1) & rows.any(axis=1)]
    norm = _LAST_NORM[spec.family]
    weight, bias = _read(spec, folder, [f"{norm}.weight", f"{norm}.bias"], (spec.dimensions,))
    if not len(rows) or not weight.all():
        return None
    rows, shift = rows / weight, bias / weight
    if _off_centre(rows - shift) < 0.01 and 0.8 < np.median((rows - shift).var(axis=1)) < 1.05:
        return False
    if _off_centre(_at_unit_variance(rows, shift)) < 0.002:  # Unprojected, but scaled to unit length.
        return False if len(rows) >= _FEWEST_RESCALED_ROWS else None
    return True


def _off_centre(rows: Floats) -> float:
    return float(np.quantile(np.abs(rows.mean(axis=1)), 0.9))


def _at_unit_variance(rows: Floats, shift: Floats) -> Floats:
    """s·row − shift, with the s of each row that makes its mean square 1: the larger root of a quadratic."""
    square, cross = (rows**2).mean(axis=1), (rows * shift).mean(axis=1)
    scale = (cross + np.sqrt(np.maximum(0, cross**2 - square * ((shift**2).mean() - 1)))) / square
    restored: Floats = scale[:, None] * rows - shift
    return restored


def _read(spec: EncoderSpec, folder: Path, names: list[str], shape: tuple[int, ...]) -> list[Floats]:
    with loading(spec, folder):
        tensors = read_tensors(folder / spec.files[0])
        for name in names:
            if name not in tensors or tensors[name].shape != shape:
                raise ValueError(f"there is no tensor '{name}' of shape {shape}")
        return [tensors[name].float().numpy().copy() for name in names]
