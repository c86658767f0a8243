"""Files of ready-made features, as one table of slides."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from slidesage.errors import SlideSageError, TableError
from slidesage.morphometry.aggregation import SlideTable, aggregate
from slidesage.morphometry.importing.layouts import Objects, read_layout
from slidesage.morphometry.objects import ObjectTable
from slidesage.outcomes.cells import DecimalMark
from slidesage.outlines.classes import classes_of
from slidesage.wording import listed


def import_features(
    files: Mapping[str, bytes], statistics: Sequence[str] = ("mean",), mark: DecimalMark | None = None
) -> SlideTable:
    """One table with a row for each slide, or any number with a row for each object, which `statistics` summarise.

    The keys are the files' names, with their folder where that is the slide's name.
    """
    objects: Objects = []
    for name, content in files.items():
        try:
            found = read_layout(name, content, mark)
        except SlideSageError as error:
            raise TableError(f"'{name}' cannot be read as features. {error}") from error
        if not isinstance(found, SlideTable):
            objects += found
        elif len(files) == 1:
            return found
        else:
            raise TableError(f"'{name}' has a row for each slide. Give it alone, with all the slides in it.")
    table = aggregate(_by_slide(objects), statistics)
    return replace(table, notes=(*dict.fromkeys(line for _, part in objects for line in part.notes), *table.notes))


def _by_slide(objects: Objects) -> dict[str, ObjectTable]:
    parts_of: dict[str, list[ObjectTable]] = defaultdict(list)
    for slide, part in objects:
        first_slide, first = objects[0]
        if differing := sorted(set(part.features) ^ set(first.features)):
            raise TableError(
                f"The tables of '{first_slide}' and '{slide}' differ in the features {listed(differing)}. "
                "Give tables that were made in one way."
            )
        in_order = [part.features.index(feature) for feature in first.features]
        parts_of[slide].append(replace(part, features=first.features, values=part.values[:, in_order]))
    classes = classes_of({label: label for _, part in objects for label in part.classes})
    return {slide: _joined(slide, parts, classes) for slide, parts in parts_of.items()}


def _joined(slide: str, parts: Sequence[ObjectTable], classes: tuple[str, ...]) -> ObjectTable:
    labels = [label for part in parts for label in set(part.labels)]
    if repeated := sorted({label for label in labels if labels.count(label) > 1}):
        raise TableError(f"Two files hold the {listed(repeated)} of '{slide}'. Give only one of them.")
    return replace(
        parts[0],
        classes=classes,
        names=tuple(name for part in parts for name in part.names),
        labels=tuple(label for part in parts for label in part.labels),
        values=np.concatenate([part.values for part in parts]),
        points_px=np.concatenate([part.points_px for part in parts]),
    )
