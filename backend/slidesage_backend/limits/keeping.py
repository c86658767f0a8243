"""Which of a slide's stored patches pass. The worker and the preview share it, so that they cannot differ."""

from pathlib import Path

from slidesage.arrays import Flags, Floats
from slidesage.concepts.directions import patch_scores
from slidesage.errors import OutlineError, SlideError
from slidesage.features.limiting import in_areas, mean_over
from slidesage.features.store import read_grid
from slidesage.slides.patches import PatchGrid
from slidesage_backend.analyses.sources import Scan
from slidesage_backend.regions.limits import SlideLimit, shapes_of_limit
from slidesage_backend.site import Site


def within_areas(site: Site, areas: SlideLimit, scan: Scan | None, grid: PatchGrid) -> Flags:
    try:
        shapes = shapes_of_limit(site, areas, scan)
    except OutlineError as error:
        raise SlideError(f"Its outlines cannot be used. {error}") from error
    return in_areas(grid, shapes.include, shapes.exclude)


def scores_of(
    read: Path, scored: Path, slide_mpp: float | None, direction: Floats, projection: Floats | None
) -> Floats:
    """One for each patch that the model reads, also where a second encoder scores other patches."""
    scores = patch_scores(scored, direction, projection)
    return scores if scored == read else mean_over(scores, read_grid(scored, slide_mpp), read_grid(read, slide_mpp))
