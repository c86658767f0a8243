"""From marked patches to a direction, and to the patches nearest it. Their stored features are all that it takes."""

from collections.abc import Sequence

import numpy as np

from slidesage.arrays import Floats, unit
from slidesage.concepts.directions import example_direction, projected
from slidesage.errors import ConceptError
from slidesage.features.store import read_rows
from slidesage.findings import COHORT_TISSUE, GalleryPatch
from slidesage.slides.patches import PatchGrid
from slidesage.wording import counted
from slidesage_backend.maps.search import search
from slidesage_backend.results.stored import Stored
from slidesage_backend.tries.tables import Marks, Spot

_NEAREST = 24


def row_at(grid: PatchGrid, spot: Spot) -> int | None:
    """Of the patch that holds the spot. Where patches overlap, it is the one whose centre is nearest."""
    from_centre = np.abs(grid.corners_px + grid.side_px / 2 - (spot.x_px, spot.y_px)).max(axis=1)
    return row if from_centre[row := int(from_centre.argmin())] <= grid.side_px / 2 else None


def marked_patch(stored: Stored, spot: Spot) -> tuple[GalleryPatch, int]:
    """The patch that holds the spot, and its row in the slide's features."""
    place = stored.position(spot.slide_id)
    if (row := row_at(grid := stored.scored.grid(*place), spot)) is None:
        raise ConceptError("A marked point lies on none of this analysis's patches. Mark tissue that its maps cover.")
    x_px, y_px = grid.corners_px[row].tolist()
    return GalleryPatch(*place, x_px, y_px, grid.side_px, 0), row


def marked_direction(stored: Stored, marks: Marks) -> Floats:
    counter = mean_vector(stored, marks.counter_examples) if marks.counter_examples else None
    return example_direction(mean_vector(stored, marks.examples), stored.attended.background, counter)


def background_of(marks: Marks) -> str:
    counter = len(marks.counter_examples)
    return f"{COHORT_TISSUE} and {counted(counter, 'counter-example')}, in equal parts" if counter else COHORT_TISSUE


def nearest(stored: Stored, marks: Marks) -> list[GalleryPatch]:
    """Among all the cohort's patches, less those that are marked."""
    places, spots = stored.scored, marks.examples + marks.counter_examples
    found, _ = search(stored, marked_direction(stored, marks), _NEAREST + len(spots), places.showable)
    marked, best_first = {marked_patch(stored, spot)[0].square for spot in spots}, places.locate(found)
    return [patch for patch in best_first if patch.square not in marked][:_NEAREST]


def mean_vector(stored: Stored, spots: Sequence[Spot]) -> Floats:
    rows = {(stored.scored_features(p.patient, p.slide), row) for p, row in (marked_patch(stored, s) for s in spots)}
    vectors = [read_rows(path, np.array([row]))[0] for path, row in sorted(rows)]
    return np.asarray(unit(projected(np.stack(vectors), stored.projection)).mean(axis=0))
