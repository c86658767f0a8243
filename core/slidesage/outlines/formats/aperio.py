"""Aperio ImageScope's XML: `Annotation` layers of `Region`s. HALO's differs only in a few names."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from slidesage.errors import OutlineError
from slidesage.outlines.drafts import Draft, ellipse, rectangle
from slidesage.outlines.formats.markup import elements, number, position
from slidesage.outlines.shapes import Drawing
from slidesage.slides.scale import PLAUSIBLE_MPP

_FROM_TWO_CORNERS = {"1": rectangle, "2": ellipse, "Rectangle": rectangle, "Ellipse": ellipse}
_ARROW_RULER_AND_COUNTER = ("3", "4", "5", "Ruler", "Pin")
_POSITION = re.compile(r"\sx=|<x>", re.IGNORECASE)
"""Other programs also call their root `Annotations`, and their files must not pass for empty ones."""


def read(text: str) -> Drawing:
    if "<Region" not in text and _POSITION.search(text):
        raise OutlineError("It has positions, but not in Aperio's regions. Export it as Aperio XML or as GeoJSON.")
    draft, layer, mpp = Draft(), None, None
    for event, element in elements(text):
        match event, element.tag:
            case "start", "Annotations":
                stated = number(element, "MicronsPerPixel")
                mpp = stated if PLAUSIBLE_MPP[0] <= stated <= PLAUSIBLE_MPP[1] else None
            case "start", "Annotation":
                layer = draft.layer(element.get("Name", "").strip() or f"Layer {element.get('Id', '')}")
            case "end", "Region":
                _add(draft, layer or draft.layer(None), element)
                element.clear()
    return replace(draft.finished("Aperio XML"), mpp=mpp)


def _add(draft: Draft, layer: str, region: Element) -> None:
    kind = region.get("Type", "0")
    name = f"{layer} #{identifier}" if (identifier := region.get("DisplayId") or region.get("Id")) else None
    ring = np.array([position(vertex) for vertex in region.iter() if vertex.tag in ("Vertex", "V")])
    if kind in _FROM_TWO_CORNERS and len(ring) == 2 and np.isfinite(ring).all():
        ring = _FROM_TWO_CORNERS[kind](ring.mean(axis=0), *np.ptp(ring, axis=0))
    if kind in _ARROW_RULER_AND_COUNTER:
        draft.pass_over(layer, name)
    elif region.get("NegativeROA", "0").strip().lower() in ("1", "true"):
        draft.add_hole(layer, ring, name)
    else:
        draft.add(layer, [ring], name)
