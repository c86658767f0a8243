"""How much a file of outlines may hold. Each limit is several times what a large biopsy needs."""

from slidesage.errors import OutlineError

MOST_BYTES = 200_000_000
MOST_LAYERS = 1_000
MOST_OUTLINES = 500_000
MOST_VERTICES = 10_000_000
MOST_MASK_PIXELS = 100_000_000
FARTHEST_PX = 1e8

_PARTS_OF_AN_OUTLINE = 10
"""Allowed for what is not a vertex, such as its class and its colour."""


def check(count: int, most: int, things: str) -> None:
    if count > most:
        raise OutlineError(f"It has over {most:,} {things}. Export only the layers that are to be measured.")


def check_unparsed(text: str) -> None:
    """By counting marks, since parsing takes ten times the memory of the text, and repairing takes minutes."""
    if text.startswith("<"):
        outlines, parts = text.count("<Region ") or text.count("<Annotation "), text.count("<") - text.count("</")
    else:
        outlines = text.count('"geometry"') or text.count('"coordinates"') or text.count('"type"')
        parts = max(text.count("[") + text.count("{"), text.count(",") // 3)
    check(outlines, MOST_OUTLINES, "outlines")
    check(parts - _PARTS_OF_AN_OUTLINE * outlines, MOST_VERTICES, "vertices")
