"""Outlines as flat arrays, which a browser can draw without parsing a million numbers."""

import json

import numpy as np
import shapely

from slidesage.outlines.classes import COMPLETE
from slidesage.outlines.shapes import Outline, Outlines, shapes_of


def packed(outlines: Outlines) -> bytes:
    """A JSON header after its length, and then arrays. Every number has four bytes, little-endian.

    The header has `classes` and the numbers of `objects`, `parts`, `rings` and `vertices`. The arrays are each object's
    class, whether it is predicted, where each object's parts, each part's rings and each ring's vertices start (with
    the total last), and x and y of each vertex as floats. Holes run the other way round, and rings are closed.
    Complete regions come after the structures.
    """
    objects = [*outlines.objects, *(Outline("", COMPLETE, shape) for shape in outlines.complete)]
    classes = {label: number for number, label in enumerate(sorted({outline.label for outline in objects}))}
    parts, owners = shapely.get_parts(shapely.orient_polygons(shapes_of(objects)), return_index=True)
    rings, part_of = shapely.get_rings(parts, return_index=True)
    vertices, ring_of = shapely.get_coordinates(rings, return_index=True)
    sizes = {"objects": len(objects), "parts": len(parts), "rings": len(rings), "vertices": len(vertices)}
    header = json.dumps({"classes": list(classes), **sizes}).encode()
    header += b" " * (-len(header) % 4)
    numbers = [
        [classes[outline.label] for outline in objects],
        [outline.predicted for outline in objects],
        *(
            np.searchsorted(owner, np.arange(len(of) + 1))
            for owner, of in ((owners, objects), (part_of, parts), (ring_of, rings))
        ),
    ]
    arrays = [*(np.asarray(array, "<u4") for array in numbers), vertices.astype("<f4")]
    return b"".join([len(header).to_bytes(4, "little"), header, *(array.tobytes() for array in arrays)])
