"""Carrying attention, or scores, from one set of patches to another on the same slide."""

import numpy as np
import scipy

from slidesage.arrays import Floats
from slidesage.slides.patches import PatchGrid


def transfer(weights: Floats, source: PatchGrid, target: PatchGrid) -> Floats:
    """Each source patch shares its weight among the target patches that it overlaps, by the area that they share."""
    area = shared_area(source, target)
    return np.asarray(area.T @ (weights / np.maximum(1, area.sum(axis=1))), np.float32)


def shared_area(source: PatchGrid, target: PatchGrid) -> "scipy.sparse.csr_array":
    """[source patches, target patches], in level-0 pixels."""
    ours, theirs = (scipy.spatial.KDTree(grid.corners_px + grid.side_px / 2) for grid in (source, target))
    reach = (source.side_px + target.side_px) / 2
    near = ours.sparse_distance_matrix(theirs, reach, p=np.inf, output_type="ndarray")
    here, there = source.corners_px[near["i"]], target.corners_px[near["j"]]
    sides = np.maximum(0, np.minimum(here + source.side_px, there + target.side_px) - np.maximum(here, there))
    return scipy.sparse.csr_array((sides.prod(axis=1, dtype=float), (near["i"], near["j"])), (len(source), len(target)))
