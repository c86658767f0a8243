"""A drawing becomes a slide's outlines: layers become classes, and coordinates level-0 pixels within the slide."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from slidesage.outlines.classes import COMPLETE, STRUCTURES, LayerMapping, class_name, classes_of
from slidesage.outlines.placing import Frame, place
from slidesage.outlines.shapes import Drawing, Outline, Outlines, areas_only, note, points_in, shapes_of
from slidesage.wording import listed


def fit_to_slide(drawing: Drawing, mapping: LayerMapping, frame: Frame, scale: float = 1.0) -> Outlines:
    """`mapping` is the whole cohort's. `scale` multiplies coordinates that were drawn on a larger or smaller copy."""
    labels = {layer: class_name(label) for layer, label in mapping.items() if label}
    wanted = [outline for outline in drawing.objects if outline.label in labels]
    placement = place(drawing, points_in(wanted), frame, scale)
    placed = [
        replace(outline, label=labels[outline.label], shape=shape)
        for outline, shape in zip(wanted, shapely.transform(shapes_of(wanted), placement), strict=True)
    ]
    kept, cut_notes = _within_slide(placed, frame)
    outlines = Outlines(
        classes_of(mapping),
        tuple(outline for outline in kept if outline.label != COMPLETE),
        tuple(outline.shape for outline in kept if outline.label == COMPLETE),
    )
    notes = [*drawing.notes, *placement.notes, *cut_notes]
    if unmapped := sorted({outline.label for outline in drawing.objects} - mapping.keys()):
        notes.append(f"These layers have no class, and were left out: {listed(unmapped)}.")
    if frame.mpp:
        notes += _odd_sizes(outlines, frame.mpp)
    return replace(outlines, notes=tuple(notes))


def _within_slide(objects: Sequence[Outline], frame: Frame) -> tuple[list[Outline], tuple[str, ...]]:
    slide = shapely.box(0, 0, frame.width_px, frame.height_px)
    kept, cut, outside = [], [], []
    for outline in objects:
        # Scaling rounds, which can make edges that only touched cross.
        shape = outline.shape if outline.shape.is_valid else areas_only(shapely.make_valid(outline.shape))
        inside = shape if slide.covers(shape.envelope) else areas_only(shape & slide)
        if inside.is_empty:
            outside.append(outline.name)
            continue
        if inside.area < 0.999 * shape.area and outline.label != COMPLETE:
            cut.append(outline.name)
        kept.append(replace(outline, shape=inside))
    return kept, note("Left out as outside the slide", outside) + note("Cut at the slide's edge", cut)


def _odd_sizes(outlines: Outlines, mpp: float) -> Iterator[str]:
    for label in outlines.classes:
        if (structure := STRUCTURES.get(label)) and (objects := outlines.of(label)):
            diameter_um = 2 * mpp * np.sqrt(np.median(shapely.area(shapes_of(objects))) / np.pi)
            least, most = structure.diameter_um
            if not least <= diameter_um <= most:
                yield (
                    f"{structure.title} are typically {diameter_um:.0f} µm across here, not {least:g} to {most:g}. "
                    "Check the scale of the slide and of its outlines, and the class of each layer."
                )
