"""XML, read a piece at a time and without entities."""

from collections.abc import Iterator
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
            yield from parser.read_events()  # type: ignore[misc]
        parser.close()
        yield from parser.read_events()  # type: ignore[misc]
    except ParseError as error:
        raise OutlineError(f"Its XML is damaged or cut short ({error}). Export it again.") from error


def number(element: Element, attribute: str) -> float:
    """NaN where there is none. Viewers write a decimal comma where Windows is set to one."""
    try:
        return float(element.get(attribute, "").replace(",", "."))
    except ValueError:
        return float("nan")


def position(element: Element) -> tuple[float, float]:
    return number(element, "X"), number(element, "Y")
