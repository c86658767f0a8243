"""A pathologist's word on imported or predicted outlines.

A correction holds shapes, never an outline's number or name, which would be another's once a segmenter is run again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from slidesage.arrays import Flags
from slidesage.outlines.classes import classes_of
from slidesage.outlines.regions import united
from slidesage.outlines.shapes import Outline, Outlines, Shape, note, points_in, shapes_of

_SAME_OBJECT = 0.5
_SAME_SHAPE = 0.99
"""Of intersection over union. Only for the same shape may the class differ, as it does once a layer is renamed."""


@dataclass(frozen=True)
class Corrections:
    drawn: tuple[Outline, ...] = ()
    """New, redrawn, reclassified or accepted. Each counts, whatever lies under it."""
    replaced: tuple[Outline, ...] = ()
    """Those that were redrawn or reclassified, as they were."""
    rejected: tuple[Outline, ...] = ()
    complete: tuple[Shape, ...] = ()


def corrected(outlines: Outlines, corrections: Corrections) -> Outlines:
    gone = superseded(outlines.objects, corrections)
    kept = [outline for outline, is_gone in zip(outlines.objects, gone, strict=True) if not is_gone]
    matches = _matches(outlines.objects, corrections.rejected)
    idle = [outline.name for number, outline in enumerate(corrections.rejected) if number not in matches]
    added = classes_of({outline.label: outline.label for outline in corrections.drawn})
    return replace(
        outlines,
        classes=tuple(dict.fromkeys((*outlines.classes, *added))),
        objects=(*kept, *corrections.drawn),
        complete=(*outlines.complete, *corrections.complete),
        notes=(*outlines.notes, *note("Rejected earlier, and not among the outlines now", idle)),
    )


def superseded(objects: Sequence[Outline], corrections: Corrections) -> Flags:
    """Those that were corrected or rejected, and predictions where someone has drawn what there is."""
    gone = np.zeros(len(objects), bool)
    gone[list(_matches(objects, (*corrections.replaced, *corrections.rejected, *corrections.drawn)).values())] = True
    numbers = np.flatnonzero([outline.predicted for outline in objects])
    predicted = [objects[number] for number in numbers.tolist()]
    if predicted and corrections.complete:
        gone[numbers[shapely.contains_xy(united(corrections.complete), *points_in(predicted).T)]] = True
    if predicted and corrections.drawn:
        shapes, drawn = np.array(shapes_of(predicted)), np.array(shapes_of(corrections.drawn))
        over, under = shapely.STRtree(shapes).query(drawn, "intersects")
        shared = np.bincount(under, shapely.area(shapely.intersection(drawn[over], shapes[under])), len(shapes))
        gone[numbers[shared > shapely.area(shapes) / 2]] = True
    return gone


def _matches(objects: Sequence[Outline], meant: Sequence[Outline]) -> dict[int, int]:
    """For each of `meant` that is among the objects, the one that is most like it."""
    if not (objects and meant):
        return {}
    shapes, own = np.array(shapes_of(objects)), np.array(shapes_of(meant))
    first, second = shapely.STRtree(shapes).query(own, "intersects")
    shared = shapely.area(shapely.intersection(own[first], shapes[second]))
    likeness = shared / (shapely.area(own[first]) + shapely.area(shapes[second]) - shared)
    return {
        one: other
        for alike, one, other in sorted(zip(likeness.tolist(), first.tolist(), second.tolist(), strict=True))
        if alike >= (_SAME_OBJECT if meant[one].label == objects[other].label else _SAME_SHAPE)
    }
