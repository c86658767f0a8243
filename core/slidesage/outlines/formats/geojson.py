"""GeoJSON as QuPath writes it: a feature, a list of them or a collection, in pixels."""

from dataclasses import replace
from typing import Any

from slidesage.outlines.drafts import Draft
from slidesage.outlines.shapes import Drawing

OWN_MEMBER = "slidesage"
"""Marks the files that `storage` writes, whose origin is the slide's corner."""


def recognises(document: Any) -> bool:
    match document:
        case [] | {"features": list()} | {"geometry": _} | [{"geometry": _} | {"coordinates": _}, *_]:
            return True
    return isinstance(document, dict) and "coordinates" in document


def read(document: Any) -> Drawing:
    draft = Draft()
    for feature in document if isinstance(document, list) else document.get("features", [document]):
        properties = _members(_members(feature).get("properties"))
        layer, name = draft.layer(_layer(properties)), properties.get("name")
        predicted = _members(properties.get("metadata")).get("source") == "predicted"
        polygons = _polygons(_members(feature).get("geometry", feature))
        if polygons is None:
            draft.pass_over(layer, name)
        # QuPath merges separate structures into one annotation, but each has a size and a shape of its own.
        for rings in polygons or []:
            draft.add(layer, rings if isinstance(rings, list) else [rings], name, predicted=predicted)
    return replace(draft.finished("QuPath GeoJSON"), from_scanned_corner=OWN_MEMBER not in _members(document))


def _members(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _layer(properties: dict[str, Any]) -> object:
    match properties.get("classification"):
        case {"name": name} | (str() as name):
            return name
        case {"names": list(names)}:
            return ": ".join(map(str, names))
    return properties.get("class") or properties.get("label")


def _polygons(geometry: Any) -> list[Any] | None:
    """The rings of each polygon, or None for points and lines."""
    match geometry:
        case {"type": "Polygon", "coordinates": rings}:
            return [rings]
        case {"type": "MultiPolygon", "coordinates": [_, *_] as polygons}:
            return list(polygons)
        case {"type": "GeometryCollection", "geometries": list(parts)}:
            return [rings for part in parts for rings in _polygons(part) or []] or None
        case {"type": "Point" | "MultiPoint" | "LineString" | "MultiLineString"}:
            return None
    return [[]]
