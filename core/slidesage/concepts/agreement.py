"""Whether two encoders, or two models, see the same concepts."""

from collections.abc import Sequence

import numpy as np

from slidesage.arrays import Floats
from slidesage.concepts.profile import Association
from slidesage.concepts.ranking import standard_ranks
from slidesage.features.overlap import shared_area
from slidesage.slides.patches import PatchGrid

_FEWEST_PAIRS = 3


def rank_agreement(one: Sequence[Association], other: Sequence[Association]) -> tuple[float | None, int]:
    """Spearman's r between two profiles over the concepts that both have, and how many those are."""
    theirs = {row.concept: row.r for row in other if row.r is not None}
    pairs = np.array([(row.r, theirs[row.concept]) for row in one if row.r is not None and row.concept in theirs])
    r = standard_ranks(pairs[:, 0]) @ standard_ranks(pairs[:, 1]) if len(pairs) >= _FEWEST_PAIRS else np.nan
    return None if np.isnan(r) else float(r), len(pairs)


def patch_agreement(scores: Floats, grid: PatchGrid, other_scores: Floats, other_grid: PatchGrid) -> Floats:
    """For each column of one slide's scores [patches, concepts], Spearman's r between two encoders.

    Each patch of the coarser grid is set against the mean of the finer ones, by the area that they share.
    """
    if grid.side_px < other_grid.side_px:
        return patch_agreement(other_scores, other_grid, scores, grid)
    area = shared_area(grid, other_grid)
    covered = area.sum(axis=1) > 0
    if covered.sum() < _FEWEST_PAIRS:
        return np.full(scores.shape[1], np.nan)
    theirs = (area @ other_scores)[covered] / area.sum(axis=1)[covered, None]
    return np.array([standard_ranks(a) @ standard_ranks(b) for a, b in zip(scores[covered].T, theirs.T, strict=True)])
