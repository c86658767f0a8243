"""How well found outlines agree with drawn ones."""

from collections.abc import Sequence

import numpy as np
import shapely

from slidesage.outlines.shapes import Outline, Shape, shapes_of
from slidesage.progress import Progress, part_of, unwatched
from slidesage.segmentation.cards import Score
from slidesage.segmentation.examples import Example, inside
from slidesage.segmentation.finding import Predictor, find_outlines


def score(predictor: Predictor, examples: Sequence[Example], progress: Progress = unwatched) -> dict[str, Score]:
    """Of the outlines as the user gets them, inside complete regions. Areas are summed over slides before Dice."""
    totals = {label: np.zeros(4) for label in predictor.card.classes}
    for done, example in enumerate(examples):
        own_progress = part_of(progress, done / len(examples), (done + 1) / len(examples))
        found = find_outlines(predictor, example.slide, example.mpp, example.region, own_progress)
        for label, total in totals.items():
            both = example.outlines.of(label), found.of(label)
            drawn, predicted = (_covered(objects, example.region) for objects in both)
            total[:2] += np.array([2 * (drawn & predicted).area, drawn.area + predicted.area]) * example.mpp**2
            total[2:] += [len(inside(objects, example.region)) for objects in both]
    return {
        label: Score(dice=shared / summed if summed else None, outlined=int(outlined), found=int(found))
        for label, (shared, summed, outlined, found) in totals.items()
    }


def _covered(objects: Sequence[Outline], region: Shape) -> Shape:
    return shapely.union_all([shape for shape in shapes_of(objects) if region.intersects(shape)]) & region
