"""What a limit would keep of one slide, from a finished analysis's stored features."""

import uuid
from pathlib import Path

import numpy as np
from fastapi import APIRouter

from slidesage.arrays import Flags, Floats
from slidesage.concepts.attended import Attended
from slidesage.errors import SlideError
from slidesage.features.store import read_grid
from slidesage.slides.patches import PatchGrid
from slidesage_backend.analyses.sources import Scan
from slidesage_backend.artifacts import files
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.limits.areas import areas_of, lacking
from slidesage_backend.limits.keeping import scores_of, within_areas
from slidesage_backend.limits.settings import ConceptLimit, Limit
from slidesage_backend.maps.concepts import AllConcepts, Concepts
from slidesage_backend.regions.limits import SlideLimit
from slidesage_backend.results.stored import Stored
from slidesage_backend.schema import Output

router = APIRouter(prefix="/analyses/{analysis_id}", tags=["Analyses"])


class LimitPreview(Output):
    side_px: int
    x_px: list[int]
    y_px: list[int]
    """Of all the slide's patches, also those that the analysis itself did not keep."""
    in_areas: list[bool]
    """Whether the areas, as they are drawn now, keep each."""
    problem: str | None
    """Why the slide would be left out."""
    scores: list[float | None] | None
    """For the limit's concept. `above` keeps a score at or over the threshold, `below` one under it, neither null."""
    percentiles: list[float] | None
    """The score at each percentile of the cohort's tissue, from 0 to 100."""


@router.post("/slides/{slide_id}/limit")
def preview_limit(slide_id: uuid.UUID, body: Limit, concepts: AllConcepts) -> LimitPreview:
    """Nothing is stored. The answer holds for every threshold, so moving one needs no request."""
    stored = concepts.stored
    read, scored, scan = _whole(stored, slide_id)
    grid, scores, percentiles = read_grid(read, scan.mpp), None, None
    in_areas, problem = _in_areas(stored, scan, body, grid)
    if body.concept:
        direction, tissue = _direction(concepts, body.concept)
        found = scores_of(read, scored, scan.mpp, direction, stored.projection)
        scores = [None if np.isnan(score) else score for score in found.tolist()]
        percentiles = np.percentile(tissue.sample.scores(direction), np.arange(101)).tolist()
    x_px, y_px = grid.corners_px.T.tolist()
    return LimitPreview(
        side_px=grid.side_px,
        x_px=x_px,
        y_px=y_px,
        in_areas=in_areas.tolist(),
        problem=problem,
        scores=scores,
        percentiles=percentiles,
    )


def _whole(stored: Stored, slide_id: uuid.UUID) -> tuple[Path, Path, Scan]:
    """The features that the model reads and those that are scored, before any limit, and the slide."""
    result, limited = stored.result, stored.result.limited
    sides = (limited.whole, limited.whole_scored) if limited else (result.features, result.concept_features)
    for source in sides[0]:
        if (scan := stored.recipe.sources[source].scan) and scan.id == slide_id:
            read, scored = (stored.site.artifact(keys[source]) / files.FEATURES for keys in sides)
            return read, scored, scan
    raise NotFoundError("slide in this analysis")


def _in_areas(stored: Stored, scan: Scan, limit: Limit, grid: PatchGrid) -> tuple[Flags, str | None]:
    with stored.site.reading() as db:
        areas = areas_of(db, stored.recipe.cohort_id, limit).get(scan.id)
    try:
        if problem := lacking(limit, areas):
            raise SlideError(problem)
        return within_areas(stored.site, areas or SlideLimit(), scan, grid), None
    except SlideError as error:
        return np.zeros(len(grid), bool), str(error)


def _direction(concepts: Concepts, concept: ConceptLimit) -> tuple[Floats, Attended]:
    """With the tissue that a threshold is set in, which is that before any concept limited it."""
    stored = concepts.stored
    own, limited = stored.recipe.settings.limit.concept, stored.result.limited
    if not (own and limited and limited.direction):
        return concepts.direction(concept.name), stored.attended
    tissue = Attended.load(folder := stored.site.artifact(limited.direction))
    if (own.name, own.source, own.marks) == (concept.name, concept.source, concept.marks):
        return np.load(folder / files.VECTORS), tissue
    if concept.source != "text":
        raise ConflictError(
            f"Here '{concept.name}' is relative to the patches that '{own.name}' kept. "
            "Preview it in an analysis that no concept limits."
        )
    return concepts.direction(concept.name), tissue
