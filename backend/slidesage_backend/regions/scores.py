"""What a model makes of one region."""

import uuid

import numpy as np
import shapely
from fastapi import APIRouter

from slidesage.arrays import Flags
from slidesage.outlines.shapes import Shape
from slidesage.slides.patches import PatchGrid
from slidesage_backend.accounts.access import Caller
from slidesage_backend.errors import NotFoundError
from slidesage_backend.maps.concepts import AllConcepts, Concepts
from slidesage_backend.regions.frozen import thawed
from slidesage_backend.regions.tables import Region
from slidesage_backend.schema import Output
from slidesage_backend.tries.tables import Spot

router = APIRouter()

_SPOTS = 20


class RegionConcept(Output):
    name: str
    mean: float
    slide_mean: float


class RegionScores(Output):
    patches: int
    slide_patches: int
    attention: float
    """Its share of the slide's."""
    contribution: float | None
    """The sum over its patches. Null for a model that gives none."""
    slide_contribution: float | None
    concepts: list[RegionConcept]
    """Cosines, unweighted. Those furthest above the slide's come first, in units of their spread in the cohort."""
    spots: list[Spot]
    """Some of its patches, evenly spread, to mark as examples."""


@router.get("/analyses/{analysis_id}/regions/{region_id}")
def get_region_scores(region_id: uuid.UUID, concepts: AllConcepts, caller: Caller) -> RegionScores:
    """Of the patches whose centres lie in the region or, for one that is smaller than a patch, of the one under it."""
    stored = concepts.stored
    with caller.site.reading() as db:
        region = db.get(Region, region_id)
    if region is None or not any(region.slide_id in own for own in stored.slide_ids):
        raise NotFoundError("region on a slide of this analysis")
    place, shape = stored.position(region.slide_id), thawed(region.shape)
    read, grid = _within(stored.read.grid(*place), shape), stored.scored.grid(*place)
    attention, scored = stored.attention(*place), _within(grid, shape)
    contributions = stored.contributions(*place) if stored.has_contributions else None
    centres = grid[scored].sample(_SPOTS).corners_px + grid.side_px // 2
    return RegionScores(
        patches=read.sum(),
        slide_patches=len(read),
        attention=attention[read].sum() / attention.sum() if attention.any() else 0,
        contribution=None if contributions is None else contributions[read].sum(),
        slide_contribution=None if contributions is None else contributions.sum(),
        concepts=_means(concepts, place, scored) if concepts.names and scored.any() else [],
        spots=[Spot(slide_id=region.slide_id, x_px=x, y_px=y) for x, y in centres.tolist()],
    )


def _within(grid: PatchGrid, shape: Shape) -> Flags:
    centres = grid.corners_px + grid.side_px / 2
    within: Flags = shapely.contains_xy(shape, *centres.T)
    if not within.any():
        away = np.abs(centres - shapely.get_coordinates(shape.point_on_surface())).max(axis=1)
        within[away.argmin()] = away.min() <= grid.side_px / 2
    return within


def _means(concepts: Concepts, place: tuple[int, int], within: Flags) -> list[RegionConcept]:
    scores = concepts.scores(*place)
    own, of_slide = scores[within].mean(axis=0), scores.mean(axis=0)
    order = np.argsort((of_slide - own) / concepts.usual.spread, kind="stable")
    return [RegionConcept(name=concepts.names[j], mean=own[j], slide_mean=of_slide[j]) for j in order]
