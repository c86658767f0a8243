"""The Digital Slide Archive's JSON: a document of `elements` for each layer."""

from typing import Any

import numpy as np

from slidesage.errors import OutlineError
from slidesage.outlines.drafts import Draft, ellipse, rectangle
from slidesage.outlines.shapes import Drawing

_KINDS = (
    *("polyline", "circle", "ellipse", "rectangle"),
    *("point", "arrow", "rectanglegrid", "heatmap", "griddata", "image", "pixelmap"),
)


def recognises(document: Any) -> bool:
    return any(isinstance(layer, dict) and "elements" in layer for layer in _layers(document))


def read(document: Any) -> Drawing:
    draft = Draft()
    for number, layer in enumerate(_layers(document), 1):
        if not isinstance(layer, dict) or not isinstance(elements := layer.get("elements", []), list):
            raise OutlineError(f"Its layer {number} has no list of elements. Export it again.")
        title = layer.get("name") or f"Layer {number}"
        if not elements:
            draft.layer(title)
        for element in elements:
            _add(draft, title, element if isinstance(element, dict) else {})
    return draft.finished("Digital Slide Archive JSON")


def _layers(document: Any) -> list[Any]:
    """The server nests each document under `annotation`, and an upload does not."""
    layers = document if isinstance(document, list) else [document]
    return [layer.get("annotation", layer) if isinstance(layer, dict) else layer for layer in layers]


def _add(draft: Draft, title: object, element: dict[str, Any]) -> None:
    """HistomicsUI keeps an element's class in `group`, where one document holds several."""
    group, label = element.get("group"), element.get("label")
    layer = draft.layer(title if group in (None, "", "default") else group)
    name = label.get("value") if isinstance(label, dict) else None
    if element.get("type") not in _KINDS:
        draft.pass_over_unknown(layer, name)
    elif (rings := _rings(element)) is None:
        draft.pass_over(layer, name)
    else:
        draft.add(layer, rings, name)


def _rings(element: dict[str, Any]) -> list[Any] | None:
    """None for what has no area. A polyline is closed unless it says otherwise, since converters leave that out."""
    match element:
        case {"type": "polyline", "closed": False, "points": [first, *_, last]} if first != last:
            return None
        case {"type": "polyline", "points": points, "holes": list(holes)}:
            return [points, *holes]
        case {"type": "polyline"}:
            return [element.get("points", [])]
        case {"type": "circle" | "ellipse" | "rectangle" as kind}:
            try:
                x, y = map(float, element["center"][:2])
                sides = (
                    [2 * float(element["radius"])] * 2 if kind == "circle" else (element["width"], element["height"])
                )
                width, height, radians = map(float, (*sides, element.get("rotation", 0)))
            except (KeyError, TypeError, ValueError, OverflowError):
                return []
            with np.errstate(all="ignore"):
                return [(rectangle if kind == "rectangle" else ellipse)((x, y), width, height, radians)]
    return None
