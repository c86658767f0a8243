"""ASAP's XML: `Annotation`s, each part of a group."""

from xml.etree.ElementTree import Element

from slidesage.outlines.drafts import Draft
from slidesage.outlines.formats.markup import elements, number, position
from slidesage.outlines.shapes import Drawing

_WITHOUT_AREA = ("dot", "pointset", "measurement")


def read(text: str) -> Drawing:
    draft = Draft()
    for event, element in elements(text):
        match event, element.tag:
            case "end", "Annotation":
                _add(draft, element)
                element.clear()
            case "end", "Group":
                draft.layer(element.get("Name"))
    return draft.finished("ASAP XML")


def _add(draft: Draft, annotation: Element) -> None:
    """A spline is taken as the polygon through its control points."""
    group = annotation.get("PartOfGroup")
    layer, name = draft.layer(None if group == "None" else group), annotation.get("Name")
    if annotation.get("Type", "").lower() in _WITHOUT_AREA:
        draft.pass_over(layer, name)
    else:
        vertices = sorted(annotation.iter("Coordinate"), key=lambda vertex: number(vertex, "Order"))
        draft.add(layer, [[position(vertex) for vertex in vertices]], name)
