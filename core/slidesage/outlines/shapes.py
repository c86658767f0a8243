"""What is outlined, as a file has it and as a slide has it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import shapely

from slidesage.arrays import Floats
from slidesage.wording import counted, listed

Shape: TypeAlias = shapely.Polygon | shapely.MultiPolygon
"""Valid and not empty. Pixel (0, 0) is the square from (0, 0) to (1, 1)."""

_MOST_NAMED = 50


@dataclass(frozen=True)
class Outline:
    name: str
    """Tells the user which one is meant. No two in a file share it."""
    label: str
    """The layer in a `Drawing`, and the class in `Outlines`."""
    shape: Shape
    predicted: bool = False
    comment: str = ""


@dataclass(frozen=True)
class Drawing:
    """The contents of a file, in the file's own layers and coordinates."""

    format: str
    layers: tuple[str, ...]
    """Empty ones too."""
    objects: tuple[Outline, ...]
    notes: tuple[str, ...] = ()
    """What was repaired or left out, by name."""
    mpp: float | None = None
    """The scale of the image that it was drawn on, where the file says."""
    from_scanned_corner: bool = False
    """The origin is the corner of the scanned area, as in QuPath, and not that of the slide."""
    extent_px: tuple[int, int] | None = None
    """The width and height of a mask, which is stretched over the slide."""


@dataclass(frozen=True)
class Outlines:
    """The structures of one slide, in its level-0 pixels."""

    classes: tuple[str, ...]
    """Those that were looked for, whether or not the slide has any."""
    objects: tuple[Outline, ...]
    complete: tuple[Shape, ...] = ()
    """Regions in which every structure is outlined."""
    notes: tuple[str, ...] = ()

    @property
    def predicted(self) -> bool:
        return any(outline.predicted for outline in self.objects)

    def of(self, label: str) -> list[Outline]:
        return [outline for outline in self.objects if outline.label == label]


def shapes_of(objects: Sequence[Outline]) -> list[Shape]:
    return [outline.shape for outline in objects]


def points_in(objects: Sequence[Outline]) -> Floats:
    """[objects, 2]: x and y of a point inside each."""
    return np.asarray(shapely.get_coordinates(shapely.point_on_surface(shapes_of(objects))))


def areas_only(geometry: shapely.Geometry) -> Shape:
    """Without the points and lines that cutting or repairing leaves. The result may be empty."""
    parts = [part for part in shapely.get_parts(shapely.get_parts(geometry)) if part.area > 0]
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)


def note(what: str, names: Sequence[str]) -> tuple[str, ...]:
    """`Left out as empty (2 outlines): 'a', 'b'.`, or nothing where there are no names."""
    return (f"{what} ({counted(len(names), 'outline')}): {listed(names, _MOST_NAMED)}.",) if names else ()
