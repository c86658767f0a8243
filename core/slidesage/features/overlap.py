"""Carrying attention from one set of patches to another on the same slide."""

import numpy as np
from scipy.spatial import KDTree

from slidesage.arrays import Floats
from slidesage.slides.patches import PatchGrid


def transfer(weights: Floats, source: PatchGrid, target: PatchGrid) -> Floats:
    """Each source patch shares its weight among the target patches that it overlaps, by the area that they share."""
    ours, theirs = (KDTree(grid.corners_px + grid.side_px / 2) for grid in (source, target))
    reach = (source.side_px + target.side_px) / 2
    near = ours.sparse_distance_matrix(theirs, reach, p=np.inf, output_type="ndarray")
    here, there = source.corners_px[near["i"]], target.corners_px[near["j"]]
    area = np.maximum(0, np.minimum(here + source.side_px, there + target.side_px) - np.maximum(here, there)).prod(
        axis=1
    )
    covered = np.maximum(1, np.bincount(near["i"], area, len(source)))
    return np.bincount(near["j"], weights[near["i"]] * area / covered[near["i"]], len(target)).astype(np.float32)
