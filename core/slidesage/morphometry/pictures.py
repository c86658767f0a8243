"""A structure with its compartments coloured, and with what any one feature measures drawn on it (Fig. 2)."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from slidesage.arrays import Flags, Floats, Pixels
from slidesage.errors import OutlineError
from slidesage.morphometry.compartments import COMPARTMENTS, Thresholds
from slidesage.morphometry.crops import Crop, UnmeasurableError
from slidesage.morphometry.definitions import STANDARD, Definition
from slidesage.morphometry.features import Family, Feature
from slidesage.morphometry.geometry import Ellipses, ellipse_of, ellipses_of_pieces
from slidesage.morphometry.texture import grey
from slidesage.outlines.shapes import Outline, Outlines
from slidesage.slides.reader import Slide, resized

Rgb = tuple[int, int, int]

COLOURS: dict[str, Rgb] = {"nuclei": (0, 114, 178), "pas": (213, 94, 0), "lumen": (240, 228, 66)}
"""From Okabe and Ito's palette, which colour-blind readers can tell apart."""
SIDE_PX = 320

_INK = (20, 20, 20)
_WHOLE = (0, 158, 115)
_CHANNELS = ("red", "green", "blue")


def sample_objects(outlines: Outlines, each: int = 2) -> list[int]:
    """Positions in `outlines.objects` of a few of each class, spread over its sizes without the extremes."""
    chosen = []
    for label in outlines.classes:
        by_size = sorted((o.shape.area, i) for i, o in enumerate(outlines.objects) if o.label == label)
        count = min(each, len(by_size))
        chosen += [by_size[(2 * n + 1) * len(by_size) // (2 * count)][1] for n in range(count)]
    return chosen


def crop_of(slide: Slide, mpp: float, outline: Outline, definition: Definition = STANDARD) -> Crop:
    try:
        crop = definition.crop(slide, mpp, outline.shape)
    except UnmeasurableError as problem:
        raise OutlineError(f"{problem}: '{outline.name}'. Choose another structure.") from None
    return replace(crop, shown=slide.in_srgb(crop.pixels))


def plain_picture(crop: Crop, side_px: int = SIDE_PX) -> Pixels:
    """As stained, with the surroundings faded. Like the other pictures, its longer side is `side_px`."""
    return _Canvas.of(crop, side_px).pixels


def compartment_picture(
    crop: Crop, definition: Definition = STANDARD, thresholds: Thresholds | None = None, side_px: int = SIDE_PX
) -> Pixels:
    canvas = _Canvas.of(crop, side_px)
    compartments = definition.split(crop.pixels, crop.mask, definition.checked(thresholds))
    for name, mask in zip(COMPARTMENTS, compartments, strict=True):
        canvas.tint(mask, COLOURS[name])
    return canvas.pixels


def feature_picture(
    crop: Crop,
    feature: Feature,
    definition: Definition = STANDARD,
    thresholds: Thresholds | None = None,
    side_px: int = SIDE_PX,
) -> Pixels:
    compartments = definition.split(crop.pixels, crop.mask, definition.checked(thresholds))
    mask = compartments[COMPARTMENTS.index(feature.compartment)] if feature.compartment else crop.mask
    canvas = _Canvas.of(crop, side_px)
    if mask.any():
        _PAINTERS[feature.family](canvas, crop, mask, feature, definition)
    if feature.quantity.endswith(("by_object_area", "fraction", "perimeter")):
        canvas.trace(crop.mask, _WHOLE)
    return canvas.pixels


def as_png(picture: Pixels) -> bytes:
    return cv2.imencode(".png", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))[1].tobytes()


@dataclass(frozen=True)
class _Canvas:
    """Takes masks and positions in the crop's pixels, and draws them at the picture's size."""

    pixels: Pixels
    zoom: float

    @classmethod
    def of(cls, crop: Crop, side_px: int) -> "_Canvas":
        zoom = side_px / max(crop.mask.shape)
        height, width = (max(1, round(side * zoom)) for side in crop.mask.shape)
        canvas = cls(resized(crop.pixels if crop.shown is None else crop.shown, width, height).copy(), zoom)
        canvas.tint(~crop.mask, (255, 255, 255))
        return canvas

    def tint(self, mask: Flags, colour: Rgb) -> None:
        inside = self._enlarged(mask) > 0
        self.pixels[inside] = 0.3 * self.pixels[inside] + 0.7 * np.array(colour)

    def show(self, mask: Flags, image: Pixels) -> None:
        """The image inside the mask, and little of anything else."""
        self.tint(~mask, (255, 255, 255))
        inside = self._enlarged(mask) > 0
        self.pixels[inside] = self._enlarged(image)[inside]

    def trace(self, mask: Flags, colour: Rgb) -> None:
        contours, _ = cv2.findContours(self._enlarged(mask), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(self.pixels, contours, -1, colour, 2, cv2.LINE_AA)

    def ellipses(self, fitted: Ellipses) -> None:
        for x, y, major, minor, radians in np.column_stack(list(vars(fitted).values())).tolist():
            box = self._at(x, y), (major * self.zoom, minor * self.zoom), np.degrees(radians)
            cv2.ellipse(self.pixels, box, _INK, 1, cv2.LINE_AA)

    def line(self, x: float, y: float, radians: float, start: float, end: float) -> None:
        ends = (self._at(x + along * np.cos(radians), y + along * np.sin(radians)) for along in (start, end))
        cv2.line(self.pixels, next(ends), next(ends), _INK, 2, cv2.LINE_AA)

    def circle(self, x: float, y: float, radius: float, thickness: int = 2) -> None:
        cv2.circle(self.pixels, self._at(x, y), max(2, round(radius * self.zoom)), _INK, thickness, cv2.LINE_AA)

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return int((x + 0.5) * self.zoom), int((y + 0.5) * self.zoom)

    def _enlarged(self, image: Flags | Pixels) -> Pixels:
        size = self.pixels.shape[1::-1]
        return np.asarray(cv2.resize(image.view(np.uint8), size, interpolation=cv2.INTER_NEAREST_EXACT), np.uint8)


def _distance(canvas: _Canvas, crop: Crop, mask: Flags, feature: Feature, definition: Definition) -> None:
    """Brighter with depth. The greatest distance is the radius of the circle."""
    distances = np.nan_to_num(definition.distances(mask), nan=1.0)
    canvas.show(mask, _heat(distances / distances.max()))
    if feature.quantity.startswith("max"):
        y, x = divmod(int(distances.argmax()), mask.shape[1])
        canvas.circle(x, y, float(distances.max()))
        canvas.line(x, y, 0, 0, float(distances.max()))


def _colour(canvas: _Canvas, crop: Crop, mask: Flags, feature: Feature, definition: Definition) -> None:
    """For a mean, the channel alone. For a spread, how far each pixel is from that mean."""
    statistic, colour = feature.quantity.split("_")
    alone = np.array([channel == colour for channel in _CHANNELS])
    channel = crop.pixels[..., _CHANNELS.index(colour)]
    canvas.show(mask, crop.pixels * alone if statistic == "mean" else _heat(abs(channel - channel[mask].mean()) / 64))


def _texture(canvas: _Canvas, crop: Crop, mask: Flags, feature: Feature, definition: Definition) -> None:
    """The greys that are compared, or for the two measures of their steps, the step at each pixel."""
    greys = grey(crop.pixels)
    steps = cv2.morphologyEx(greys, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    of_steps = feature.quantity in ("contrast", "homogeneity")
    canvas.show(mask, _heat(steps / 64) if of_steps else np.dstack([greys] * 3))


def _morphology(canvas: _Canvas, crop: Crop, mask: Flags, feature: Feature, definition: Definition) -> None:
    if feature.quantity in ("area", "fraction", "count", "mean_area"):
        canvas.tint(mask, COLOURS.get(feature.compartment or "", _WHOLE))
    if feature.quantity in ("count", "mean_area"):
        nuclei = ellipses_of_pieces(mask)
        for x, y in zip(nuclei.x.tolist(), nuclei.y.tolist(), strict=True):
            canvas.circle(x, y, 0, cv2.FILLED)
    elif feature.quantity in ("mean_aspect_ratio", "sd_aspect_ratio"):
        canvas.tint(mask, COLOURS["nuclei"])
        canvas.ellipses(ellipses_of_pieces(mask))
    elif feature.quantity in ("aspect_ratio", "major_axis", "minor_axis"):
        canvas.ellipses(fit := ellipse_of(mask))
        for axis, length, turn in (("major_axis", fit.major.item(), 0), ("minor_axis", fit.minor.item(), np.pi / 2)):
            if feature.quantity in (axis, "aspect_ratio"):
                canvas.line(fit.x.item(), fit.y.item(), fit.radians.item() + turn, -length / 2, length / 2)


def _heat(share: Floats) -> Pixels:
    coloured = cv2.applyColorMap((255 * share.clip(0, 1)).astype(np.uint8), cv2.COLORMAP_VIRIDIS)
    return np.asarray(cv2.cvtColor(coloured, cv2.COLOR_BGR2RGB), np.uint8)


_PAINTERS: dict[Family, Callable[[_Canvas, Crop, Flags, Feature, Definition], None]] = {
    "distance": _distance,
    "colour": _colour,
    "texture": _texture,
    "morphology": _morphology,
}
