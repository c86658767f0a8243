"""A slide's outlines as GeoJSON, which QuPath opens and `read_drawing` reads back."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.geometry import shape as as_shape

from slidesage.arrays import Floats
from slidesage.files import written_whole
from slidesage.outlines.classes import COMPLETE
from slidesage.outlines.formats.geojson import OWN_MEMBER
from slidesage.outlines.shapes import Outline, Outlines
from slidesage.slides.reader import Box

_DESCRIPTION = "ANNOTATION_DESCRIPTION"
"""Where QuPath keeps an annotation's free text."""


def as_geojson(outlines: Outlines, scanned: Box | None = None) -> bytes:
    """In level-0 pixels, or from the corner of `scanned`, where QuPath starts on a slide that has such bounds."""
    origin = np.array((scanned.x_px, scanned.y_px) if scanned else (0.0, 0.0))
    regions = [Outline(f"{COMPLETE} #{n}", COMPLETE, shape) for n, shape in enumerate(outlines.complete, 1)]
    own = {"origin": "slide", "classes": outlines.classes, "notes": outlines.notes}
    collection = {
        "type": "FeatureCollection",
        **({"origin": "scanned area", "origin_px": origin.tolist()} if origin.any() else {OWN_MEMBER: own}),
        "features": [_feature(outline, origin) for outline in (*outlines.objects, *regions)],
    }
    return json.dumps(collection, separators=(",", ":")).encode()


def save_outlines(outlines: Outlines, path: Path) -> None:
    with written_whole(path) as temporary:
        temporary.write_bytes(as_geojson(outlines))


def load_outlines(path: Path) -> Outlines:
    """Exactly what `save_outlines` wrote. A user's file goes through `read_drawing`."""
    collection = json.loads(path.read_bytes())
    objects = [_outline(feature) for feature in collection["features"]]
    return Outlines(
        tuple(collection[OWN_MEMBER]["classes"]),
        tuple(outline for outline in objects if outline.label != COMPLETE),
        tuple(outline.shape for outline in objects if outline.label == COMPLETE),
        tuple(collection[OWN_MEMBER]["notes"]),
    )


def _feature(outline: Outline, origin: Floats) -> dict[str, Any]:
    description = {_DESCRIPTION: outline.comment} if outline.comment else {}
    return {
        "type": "Feature",
        "geometry": json.loads(shapely.to_geojson(shapely.transform(outline.shape, lambda points: points - origin))),
        "properties": {
            "objectType": "annotation",
            "name": outline.name,
            "classification": {"name": outline.label},
            "metadata": {"source": "predicted" if outline.predicted else "drawn", **description},
        },
    }


def _outline(feature: dict[str, Any]) -> Outline:
    properties = feature["properties"]
    predicted = properties["metadata"]["source"] == "predicted"
    return Outline(properties["name"], properties["classification"]["name"], as_shape(feature["geometry"]), predicted)
