"""Names for the arrays that pass between stages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
"""RGB, as [height, width, 3] or [images, height, width, 3]."""


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length one. A zero vector stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def lengths(vectors: Floats) -> Floats:
    """Along the last axis, and never quite zero, so that they can be divided by."""
    found: Floats = np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-12)
    return found
