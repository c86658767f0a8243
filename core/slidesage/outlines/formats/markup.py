"""XML, read a piece at a time and without entities."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from slidesage.errors import OutlineError

_PIECE = 1 << 16


def elements(text: str) -> Iterator[tuple[str, Element]]:
    """Each element at its `start`, when only its attributes are known, and at its `end`."""
    # Entities, which can name other files or swell without end, can only be declared in a document type.
    if "<!DOCTYPE" in text:
        raise OutlineError("It declares a document type, which no annotation tool writes. Export it again.")
    parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
    try:
        for start in range(0, len(text), _PIECE):
            parser.feed(text[start : start + _PIECE])
            yield from _without_namespace(parser.read_events())
        parser.close()
        yield from _without_namespace(parser.read_events())
    except ParseError as error:
        raise OutlineError(f"Its XML is damaged or cut short ({error}). Export it again.") from error


def _without_namespace(events: Iterable[Any]) -> Iterator[tuple[str, Element]]:
    for event, element in events:
        element.tag = element.tag.rpartition("}")[2]
        yield event, element


def number(element: Element, attribute: str) -> float:
    """NaN where there is none. Viewers write a decimal comma where Windows is set to one."""
    try:
        return float(element.get(attribute, "").replace(",", "."))
    except ValueError:
        return float("nan")


def position(element: Element) -> tuple[float, float]:
    return number(element, "X"), number(element, "Y")
