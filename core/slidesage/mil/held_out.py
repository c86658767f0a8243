"""Each patient through the model of the fold that held them out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.concepts.attended import Attended, attend, joined
from slidesage.mil.bags import Bags
from slidesage.mil.fold_models import FoldModel
from slidesage.progress import Progress, tracked, unwatched


@dataclass(frozen=True)
class HeldOut:
    score: Floats
    """[patients]: the prognostic score, comparable within a fold."""
    attention: list[Floats]
    attended: Attended


def predict_held_out(
    models: Sequence[FoldModel], fold: Integers, bags: Bags, progress: Progress = unwatched
) -> HeldOut:
    scores, attentions, attended = [], [], []
    for patient, number in enumerate(tracked(fold.tolist(), progress)):
        bag = bags[patient]
        score, attention = models[number].predict(bag)
        scores.append(score)
        attentions.append(attention)
        attended.append(attend(patient, bag, attention))
    return HeldOut(np.array(scores), attentions, joined(attended))
