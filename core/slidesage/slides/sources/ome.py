"""The few numbers that are needed from an OME-TIFF's XML."""

import math
import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError, fromstring

from slidesage.slides.sources.source import whole_downsample

MICRONS_IN = {"µm": 1.0, "μm": 1.0, "um": 1.0, "nm": 1e-3, "pm": 1e-6, "Å": 1e-4, "mm": 1e3, "cm": 1e4, "m": 1e6}

_COLOURS = ("red", "green", "blue")
_NO_SCAN = re.compile("label|macro|overview|thumbnail|preview", re.IGNORECASE)


@dataclass(frozen=True)
class Ome:
    across_mpp: float | None = None
    down_mpp: float | None = None
    objective: float | None = None
    bits: int | None = None
    order: tuple[int, ...] = (0, 1, 2)
    """Which channel is red, which green and which blue."""
    scans: int = 1
    """Images at this resolution, as when a scanner took each piece of tissue apart."""


def read_ome(xml: str, width_px: int, height_px: int) -> Ome:
    """About the image of this size. XML that cannot be read says nothing, which leaves the slide without a scale."""
    try:
        # Entities, which can swell without end, can only be declared in a document type.
        root = Element("none") if "<!DOCTYPE" in xml else fromstring(xml)
    except (ParseError, ValueError):
        return Ome()
    images = [(image, pixels) for image in root.iterfind("{*}Image") for pixels in image.iterfind("{*}Pixels")]
    if not (own := next((pair for pair in images if _size(pair[1]) == (width_px, height_px)), None)):
        return Ome()
    image, pixels = own
    across, bits = _microns(pixels, "X"), _positive(pixels, "SignificantBits")
    used = {settings.get("ID") for settings in image.iterfind("{*}ObjectiveSettings")}
    powers = [_positive(o, "NominalMagnification") for o in root.iterfind(".//{*}Objective") if o.get("ID") in used]
    names = [channel.get("Name", "").lower() for channel in pixels.iterfind("{*}Channel")]
    others = sum(
        _is_another_scan(theirs, (width_px, height_px), across)
        for other, theirs in images
        if other is not image and not _NO_SCAN.search(other.get("Name", ""))
    )
    return Ome(
        across,
        _microns(pixels, "Y"),
        powers[0] if powers else None,
        int(bits) if bits and 8 <= bits <= 16 else None,
        tuple(map(names.index, _COLOURS)) if sorted(names) == sorted(_COLOURS) else (0, 1, 2),
        1 + others,
    )


def _is_another_scan(pixels: Element, full: tuple[int, int], mpp: float | None) -> bool:
    """Some converters write each level as an image, with the scale of the first."""
    size, theirs = _size(pixels), _microns(pixels, "X")
    if not (all(size) and mpp and theirs and math.isclose(mpp, theirs, rel_tol=0.02)):
        return False
    return (whole_downsample(full, size, full[0] / size[0]) or 1) == 1


def _size(pixels: Element) -> tuple[int, int]:
    return int(_positive(pixels, "SizeX") or 0), int(_positive(pixels, "SizeY") or 0)


def _microns(pixels: Element, axis: str) -> float | None:
    size, unit = _positive(pixels, f"PhysicalSize{axis}"), pixels.get(f"PhysicalSize{axis}Unit", "µm")
    return size * MICRONS_IN[unit] if size and unit in MICRONS_IN else None


def _positive(element: Element, attribute: str) -> float | None:
    try:
        number = float(element.get(attribute, ""))
    except ValueError:
        return None
    return number if 0 < number < 1e12 else None
