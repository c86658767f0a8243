"""From shapes to pixels and back, without gaining or losing an edge."""

import cv2
import numpy as np
import shapely

from slidesage.arrays import Flags, Floats
from slidesage.outlines.shapes import Shape, areas_only
from slidesage.slides.reader import Box

_NUDGE = 1 + 3.1e-10 + 1e-7j
"""Turns a shape by a hair. Of the pixels whose centres lay on an edge, half are then inside, and since this commutes
with a quarter turn, they are the same ones whichever way up the slide was scanned."""


def rings_of(shape: Shape) -> list[Floats]:
    """The vertices of each outer ring, followed by those of its holes."""
    if isinstance(shape, shapely.Polygon) and not shapely.get_num_interior_rings(shape):
        return [shapely.get_coordinates(shape)]
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(shape))]


def filled(shape: Shape, box: Box, width: int, height: int) -> Flags:
    """[height, width]: the pixels of the box whose centres lie in the shape.

    OpenCV also fills those that an edge touches, which adds 3% to a tubule and differs from side to side.
    """
    middle = complex(width, height) / 2
    crossings = np.zeros((height, width + 1), np.uint8)
    for ring in rings_of(shape):
        x, y = ((ring - (box.x_px, box.y_px)) * (width / box.width_px, height / box.height_px)).T
        points = (x + 1j * y - middle) * _NUDGE + middle
        x, y = points.real - 0.5, points.imag - 0.5
        next_row = np.ceil(y).clip(0, height).astype(np.intp)
        rows_crossed = np.abs(next_row[1:] - next_row[:-1])
        edge = np.repeat(np.arange(len(rows_crossed)), rows_crossed)
        first_row = np.minimum(next_row[1:], next_row[:-1])
        row = np.arange(len(edge)) + (first_row - rows_crossed.cumsum() + rows_crossed)[edge]
        across = x[edge] + (row - y[edge]) * (x[edge + 1] - x[edge]) / (y[edge + 1] - y[edge])
        np.bitwise_xor.at(crossings, (row, np.ceil(across).clip(0, width).astype(np.intp)), 1)
    return np.bitwise_xor.accumulate(crossings[:, :-1], axis=1).view(np.bool_)


def traced(mask: Flags, left: int = 0, top: int = 0) -> Shape:
    """The mask's pixels as squares, joined where they share a side."""
    # OpenCV walks through pixels' centres. At twice the size, each of those is nearest to one corner of the original.
    doubled = cv2.resize(mask.view(np.uint8), None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    contours, hierarchy = cv2.findContours(doubled, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    rings: dict[int, list[Floats]] = {}
    for index, contour in enumerate(contours):
        ring, parent = (contour[:, 0] + 1) // 2 + np.array([left, top], float), hierarchy[0, index, 3]
        if parent < 0:
            rings.setdefault(index, []).insert(0, ring)
        else:
            rings.setdefault(parent, []).append(ring)
    polygons = [shapely.Polygon(outer, holes) for outer, *holes in rings.values()]
    return areas_only(shapely.make_valid(polygons, method="structure", keep_collapsed=False))


def smoothed(squares: Shape) -> Shape:
    """What `traced` gives, with each step of the staircase cut off. It fills the same pixels."""

    def through_midpoints(ring: Floats) -> Floats:
        step = np.diff(ring, axis=0)
        moves = step.any(axis=1)
        half = np.sign(step[moves]) / 2
        return np.stack([ring[:-1][moves] + half, ring[1:][moves] - half], axis=1).reshape(-1, 2)

    parts = ([through_midpoints(ring) for ring in rings_of(part)] for part in shapely.get_parts(squares))
    return areas_only(shapely.simplify([shapely.Polygon(outer, holes) for outer, *holes in parts], 0))
