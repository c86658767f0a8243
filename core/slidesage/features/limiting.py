"""Which of a slide's patches an analysis keeps: by where they lie, and by their score for a concept."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely

from slidesage.arrays import Flags, Floats
from slidesage.features.overlap import shared_area
from slidesage.outlines.shapes import Shape
from slidesage.slides.patches import PatchGrid

LEAST_INCLUDED = 0.5
MOST_EXCLUDED = 0.1
"""Far below a half, since a stroke of ink across a patch changes its features."""

_TENTHS = (np.arange(10) + 0.5) / 10
_PROBES = np.stack(np.meshgrid(_TENTHS, _TENTHS), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Threshold:
    keep: Literal["above", "below"]
    value: float
    scale: Literal["score", "percentile"]
    """A cosine, or a percentile of the cohort's tissue."""

    def score(self, of_cohort: Floats) -> float:
        """As a cosine, given the scores of a sample of the cohort's patches."""
        return self.value if self.scale == "score" else float(np.percentile(of_cohort, self.value))

    def passed(self, scores: Floats, of_cohort: Floats) -> Flags:
        """A patch without a score, which is NaN, is kept by neither side."""
        return scores >= self.score(of_cohort) if self.keep == "above" else scores < self.score(of_cohort)


def in_areas(grid: PatchGrid, include: Shape | None, exclude: Shape | None) -> Flags:
    """With nothing to include, the whole slide is. Where the two overlap, exclusion wins."""
    kept = np.ones(len(grid), bool) if include is None else covered_share(grid, include) >= LEAST_INCLUDED
    return kept if exclude is None else kept & (covered_share(grid, exclude) <= MOST_EXCLUDED)


def covered_share(grid: PatchGrid, shape: Shape) -> Floats:
    """How much of each patch lies in the shape, judged at 100 points where its edge crosses the patch.

    Cutting each patch out of the shape would cost as much as the shape has vertices.
    """
    squares = shapely.box(*grid.corners_px.T, *(grid.corners_px + grid.side_px).T)
    shapely.prepare(shape)
    share = shapely.contains_properly(shape, squares).astype(float)
    crossed = shapely.intersects(shape, squares) & (share == 0)
    points = grid.corners_px[crossed, None] + _PROBES * grid.side_px
    share[crossed] = shapely.contains_xy(shape, points[..., 0], points[..., 1]).mean(axis=1)
    return np.asarray(share)


def mean_over(scores: Floats, scored: PatchGrid, grid: PatchGrid) -> Floats:
    """For each patch of `grid`, the mean score of the patches that overlap it, by area. NaN where none does."""
    area = shared_area(grid, scored)
    with np.errstate(invalid="ignore"):
        return np.asarray(area @ scores / area.sum(axis=1))


def under(kept: PatchGrid, other: PatchGrid) -> Flags:
    """A second encoder's patches that are half covered by kept ones, or overlap a kept one more than any other does.

    Without the latter, a lone patch's attention would have no patch to go to.
    """
    area = shared_area(kept, other)
    found = np.asarray(area.sum(axis=0) >= LEAST_INCLUDED * other.side_px**2)
    found[area.argmax(axis=1)[area.sum(axis=1) > 0]] = True
    return found
