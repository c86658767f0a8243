"""One slide's outlines from several sources: files with a layer each, or a pathologist and a segmenter."""

from collections.abc import Mapping

import shapely

from slidesage.errors import OutlineError
from slidesage.outlines.classes import class_title
from slidesage.outlines.shapes import Outlines, points_in, shapes_of
from slidesage.wording import listed


def merged(files: Mapping[str, Outlines]) -> Outlines:
    """By file name. Two that outline one class are likely to be copies, whose structures would count twice."""
    parts = files.values()
    classes = tuple(dict.fromkeys(label for part in parts for label in part.classes))
    for label in classes:
        if len(having := [name for name, part in files.items() if part.of(label)]) > 1:
            raise OutlineError(f"{class_title(label)} are outlined in each of {listed(having)}. Keep one of the files.")
    return Outlines(
        classes,
        tuple(outline for part in parts for outline in part.objects),
        tuple(region for part in parts for region in part.complete),
        tuple(note for part in parts for note in part.notes),
    )


def completed(given: Outlines, predicted: Outlines) -> Outlines:
    """All that is given, and what was predicted outside it and outside the regions that are marked complete."""
    taken = shapely.STRtree([*given.complete, *shapes_of(given.objects)])
    covered = set(taken.query(shapely.points(points_in(predicted.objects)), "intersects")[0].tolist())
    rest = [outline for number, outline in enumerate(predicted.objects) if number not in covered]
    classes = tuple(dict.fromkeys((*given.classes, *predicted.classes)))
    notes = [*given.notes, *predicted.notes]
    if unknown := [class_title(label) for label in given.classes if label not in predicted.classes]:
        notes.append(f"The segmenter was not trained on {listed(unknown)}, so only those that were drawn are counted.")
    return Outlines(classes, (*given.objects, *rest), given.complete, tuple(notes))
