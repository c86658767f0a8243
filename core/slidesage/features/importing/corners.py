"""Where patches lie, and how large they are where the file does not say."""

import numpy as np

from slidesage.arrays import Floats
from slidesage.errors import SlideError
from slidesage.features.importing.layout import Layout
from slidesage.features.importing.source import SLIDE_LEVEL, Matrix, Placement

FARTHEST = 2**31 - 1


def read_corners(coords: Matrix, features: Matrix) -> Floats:
    if coords.columns != 2:
        raise SlideError(f"The coordinates have {coords.columns} columns. Save only each patch's x and y.")
    if features.rows == 1 < coords.rows:
        raise SlideError(SLIDE_LEVEL)
    if coords.rows != features.rows:
        raise SlideError(
            f"There are {features.rows:,} rows of features but {coords.rows:,} of coordinates. "
            "Export both again, from the same run."
        )
    return checked_corners(np.concatenate([coords.read(run) for run in coords.runs], dtype=np.float64))


def checked_corners(corners: Floats) -> Floats:
    if unusable := int((~(np.abs(corners) <= FARTHEST)).any(axis=1).sum()):
        raise SlideError(
            f"{unusable:,} of {len(corners):,} rows of coordinates are not finite, or lie beyond any slide. "
            "Export them again."
        )
    return corners


def commonest_stride(corners: Floats) -> float | None:
    """The commonest step to the next patch of the same row or column, the smallest of equals.

    Each piece of tissue has a lattice of its own, so the steps between all distinct x or y would be far too short.
    """
    steps, counts = np.unique(np.concatenate([_steps(corners), _steps(corners[:, ::-1])]), return_counts=True)
    return float(steps[counts.argmax()]) if len(steps) else None


def placed_by_user(corners: Floats, layout: Layout) -> Placement:
    """For coordinates of unknown origin. Pixels and micrometres look alike, so the unit is never guessed."""
    if layout.unit is None:
        raise SlideError(
            "The file does not say what its coordinates measure. Give their unit: level-0 pixels (px) or "
            "micrometres (um)."
        )
    side = layout.side or commonest_stride(corners)
    if side is None:
        raise SlideError("No two patches share a row or a column, so their size is unknown. Give a patch's side.")
    return Placement(corners, layout.unit, side)


def _steps(corners: Floats) -> Floats:
    across, along = np.diff(corners[np.lexsort((corners[:, 1], corners[:, 0]))], axis=0).T
    # Micrometres stored as float32 make equal steps differ in the third decimal.
    steps: Floats = along[across == 0].round(2)
    return steps[steps > 0]
