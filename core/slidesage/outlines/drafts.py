"""Every reader hands its vertices to a `Draft`, which checks them, repairs what it can and names the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import ArrayLike

from slidesage.arrays import Floats
from slidesage.outlines import limits
from slidesage.outlines.shapes import Drawing, Outline, Shape, areas_only, note, shapes_of

UNCLASSIFIED = "Unclassified"

_NO_AREA = "Left out as points or lines, which have no area"
_UNKNOWN = "Left out as kinds of shape that the format does not have"
_EMPTY = "Left out as empty"
_NOT_NUMBERS = "Left out for coordinates that are not positions on a slide"
_SCRIBBLE = "Left out for crossing themselves too often to repair"
_REPAIRED = "Repaired where they crossed themselves"
_REPEATED = "Left out as exact copies of another"
_LONE_HOLE = "Left out as holes that lie in no outline of their layer"

_MOST_TANGLE = 30_000
"""Length² over the area of the box. A scribble crosses itself about a third as often, and repair costs that much."""
_ELLIPSE_VERTICES = 128
_LONGEST_NAME = 200


class _UnusableError(Exception):
    """Why one outline is left out."""


class Draft:
    def __init__(self) -> None:
        self._layers: Counter[str] = Counter()
        self._names: Counter[str] = Counter()
        self._objects: dict[tuple[str, Shape], Outline] = {}
        self._holes: list[Outline] = []
        self._problems: dict[str, list[str]] = defaultdict(list)
        self._outlines = self._vertices = 0

    def layer(self, name: object) -> str:
        """Record a layer, which may stay empty, and return its tidied name."""
        layer = _tidy(name) or UNCLASSIFIED
        self._layers[layer] += 0
        limits.check(len(self._layers), limits.MOST_LAYERS, "layers")
        return layer

    def add(self, layer: str, rings: Sequence[ArrayLike], name: object = None, *, predicted: bool = False) -> None:
        """One object: its outer ring of (x, y) vertices, and then its holes."""
        if outline := self._outline(layer, rings, name):
            if (layer, outline.shape) in self._objects:
                self._problems[_REPEATED].append(outline.name)
            else:
                self._objects[layer, outline.shape] = replace(outline, predicted=predicted)

    def add_hole(self, layer: str, ring: ArrayLike, name: object = None) -> None:
        """A hole that the file does not tie to any one outline."""
        if outline := self._outline(layer, [ring], name):
            self._holes.append(outline)

    def pass_over(self, layer: str, name: object = None) -> None:
        """A point, an arrow or a ruler."""
        self._problems[_NO_AREA].append(self._named(layer, name))

    def pass_over_unknown(self, layer: str, name: object = None) -> None:
        self._problems[_UNKNOWN].append(self._named(layer, name))

    def finished(self, format: str) -> Drawing:
        objects = self._with_holes_cut()
        notes = tuple(line for problem, names in self._problems.items() for line in note(problem, names))
        return Drawing(format, tuple(self._layers), tuple(objects), notes)

    def _named(self, layer: str, given: object) -> str:
        self._layers[layer] += 1
        self._outlines += 1
        limits.check(self._outlines, limits.MOST_OUTLINES, "outlines")
        name = _tidy(given) or f"{layer} #{self._layers[layer]}"
        while self._names[name]:
            self._names[name] += 1
            name = f"{name} ({self._names[name]})"
        self._names[name] = 1
        return name

    def _outline(self, layer: str, rings: Sequence[ArrayLike], given: object) -> Outline | None:
        name = self._named(layer, given)
        try:
            vertices = [_vertices(ring) for ring in rings]
            self._vertices += sum(map(len, vertices))
            limits.check(self._vertices, limits.MOST_VERTICES, "vertices")
            if not vertices or len(vertices[0]) < 3:
                raise _UnusableError(_EMPTY)
            shape = shapely.Polygon(vertices[0], [hole for hole in vertices[1:] if len(hole) >= 3])
            if not shape.is_valid:
                shape = _repaired(shape)
                self._problems[_REPAIRED].append(name)
        except _UnusableError as problem:
            self._problems[str(problem)].append(name)
            return None
        return Outline(name, layer, shape)

    def _with_holes_cut(self) -> list[Outline]:
        """A hole belongs to the smallest outline that holds most of it, so an island inside the hole is kept."""
        objects = list(self._objects.values())
        index, areas = shapely.STRtree(shapes_of(objects)), shapely.area(shapes_of(objects))
        shapely.prepare(index.geometries)
        holes_of = defaultdict(list)
        for hole in self._holes:
            near = [i for i in index.query(hole.shape) if objects[i].label == hole.label]
            if around := [i for i in near if _holds_most(objects[i].shape, hole.shape)]:
                holes_of[min(around, key=areas.__getitem__)].append(hole.shape)
            else:
                self._problems[_LONE_HOLE].append(hole.name)
        for owner, holes in holes_of.items():
            objects[owner] = replace(objects[owner], shape=areas_only(objects[owner].shape - shapely.union_all(holes)))
        self._problems[_EMPTY] += [outline.name for outline in objects if outline.shape.is_empty]
        return [outline for outline in objects if not outline.shape.is_empty]


def ellipse(centre: Sequence[float], width: float, height: float, radians: float = 0.0) -> Floats:
    turn = np.linspace(0, 2 * np.pi, _ELLIPSE_VERTICES, endpoint=False)
    return _placed(np.stack([np.cos(turn), np.sin(turn)], axis=1), centre, width, height, radians)


def rectangle(centre: Sequence[float], width: float, height: float, radians: float = 0.0) -> Floats:
    return _placed(np.array([(-1.0, -1.0), (1, -1), (1, 1), (-1, 1)]), centre, width, height, radians)


def _placed(unit: Floats, centre: Sequence[float], width: float, height: float, radians: float) -> Floats:
    cos, sin = np.cos(radians), np.sin(radians)
    return np.asarray(unit * (width / 2, height / 2) @ [(cos, sin), (-sin, cos)] + centre[:2])


def _holds_most(shape: Shape, hole: Shape) -> bool:
    """Cutting costs as much as the shape has vertices, and nearly every hole lies well inside or outside."""
    return bool(shape.covers(hole) or (shape.intersects(hole) and (shape & hole).area > hole.area / 2))


def _vertices(ring: ArrayLike) -> Floats:
    try:
        vertices = np.asarray(ring, np.float64)
    except (ValueError, TypeError, OverflowError):
        raise _UnusableError(_NOT_NUMBERS) from None
    if not vertices.size:
        return np.empty((0, 2))
    if vertices.ndim != 2 or vertices.shape[1] < 2 or not (np.abs(vertices[:, :2]) < limits.FARTHEST_PX).all():
        raise _UnusableError(_NOT_NUMBERS)
    return vertices[:, :2]


def _repaired(polygon: shapely.Polygon) -> Shape:
    """Everything that the pen went round, so that a loop where it overshot does not become a hole."""
    if not polygon.convex_hull.area:
        raise _UnusableError(_EMPTY)
    if polygon.length**2 > _MOST_TANGLE * polygon.envelope.area:
        raise _UnusableError(_SCRIBBLE)
    repaired = areas_only(shapely.make_valid(polygon, method="structure", keep_collapsed=False))
    if repaired.is_empty:
        raise _UnusableError(_EMPTY)
    return repaired


def _tidy(name: object) -> str:
    """JSON can spell half a character, which no file or database takes."""
    text = "" if name is None else str(name)[:_LONGEST_NAME]
    return " ".join(re.sub(r"[\x00-\x1f]", " ", text.encode(errors="replace").decode()).split())
