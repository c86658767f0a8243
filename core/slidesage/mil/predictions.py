"""What a model says of each patient of a cohort."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.mil.bags import Bags
from slidesage.progress import Progress, tracked, unwatched

Predictor = Callable[[Floats], tuple[Floats, Floats]]
"""A bag to its outputs and its attention."""


@dataclass(frozen=True)
class Predictions:
    outputs: Floats
    """[patients, 1], higher for longer survival, or [patients, classes] of probabilities."""
    fold: Integers
    """Outputs are comparable only within a fold. A frozen model has one."""
    attention: list[Floats]


def predict_by_fold(
    predictors: Sequence[Predictor], fold: Integers, bags: Bags, progress: Progress = unwatched
) -> Predictions:
    """Each patient through the model of their fold, which in cross-validation is the one that held them out."""
    predicted = [predictors[fold[patient]](bags[patient]) for patient in tracked(range(len(fold)), progress)]
    return Predictions(np.stack([outputs for outputs, _ in predicted]), fold, [attention for _, attention in predicted])
