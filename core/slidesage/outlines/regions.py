"""What someone draws in the viewer, as shapes."""

from collections.abc import Sequence

import shapely

from slidesage.errors import OutlineError
from slidesage.outlines.drafts import Draft
from slidesage.outlines.shapes import Shape, areas_only, shapes_of

Polygons = list[list[list[tuple[float, float]]]]
"""As in a GeoJSON MultiPolygon: each part's outer ring and then its holes, in level-0 pixels. Rings need not close."""


def shape_of(polygons: Polygons) -> Shape:
    """Everything that the pen went round, as for an imported outline that crosses itself."""
    draft = Draft()
    for rings in polygons:
        draft.add("region", rings)
    if not (parts := shapes_of(draft.finished("").objects)):
        raise OutlineError("The region encloses no area, or crosses itself too often. Draw it again.")
    return parts[0] if len(parts) == 1 else united(parts)


def united(shapes: Sequence[Shape]) -> Shape:
    """It is empty where there are none."""
    return areas_only(shapely.union_all(shapes))
