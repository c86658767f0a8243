"""What a model says of each patient of a cohort."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.mil.bags import Bags
from slidesage.outcomes.survival import Curve
from slidesage.progress import Progress, tracked, unwatched


@dataclass(frozen=True)
class Prediction:
    outputs: Floats
    """The prognostic score [1], or the classes' probabilities."""
    attention: Floats
    contributions: Floats | None = None
    """[patches, outputs]: to the risk, or to each probability. It takes a linear head and the training mean."""
    curve: Curve | None = None


Predictor = Callable[[Floats], Prediction]


@dataclass(frozen=True)
class Predictions:
    patients: list[Prediction]
    fold: Integers
    """Outputs are comparable only within a fold. A frozen model has one."""

    @property
    def outputs(self) -> Floats:
        return np.stack([patient.outputs for patient in self.patients])

    @property
    def attention(self) -> list[Floats]:
        return [patient.attention for patient in self.patients]


def predict_by_fold(
    predictors: Sequence[Predictor], fold: Integers, bags: Bags, progress: Progress = unwatched
) -> Predictions:
    """Each patient through the model of their fold, which in cross-validation is the one that held them out."""
    return Predictions([predictors[fold[one]](bags[one]) for one in tracked(range(len(fold)), progress)], fold)
