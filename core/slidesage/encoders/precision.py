"""The kinds of arithmetic that an encoder can run in, and when a fast one is faithful to the exact one."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from slidesage.arrays import Floats

Precision = Literal["float32", "bfloat16", "float16", "int8"]

PRECISIONS: tuple[Precision, ...] = get_args(Precision)
EXACT: Precision = "float32"
LEAST_COSINE = 0.99


@dataclass(frozen=True)
class Choice:
    precision: Precision = EXACT
    lowest_cosine: float | None = None
    """In the sample. None where nothing was tried, or nothing passed."""


def precision_named(name: str | None) -> Precision | None:
    return next((precision for precision in PRECISIONS if precision == name), None)


def centred_cosines(fast: Floats, exact: Floats) -> Floats:
    """For each patch. All of an encoder's vectors point much the same way, so the plain cosine hides any damage."""
    mean = exact.mean(axis=0)
    ours, theirs = fast - mean, exact - mean
    lengths = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
    cosines: Floats = (ours * theirs).sum(axis=1) / np.maximum(lengths, 1e-30)
    return cosines
