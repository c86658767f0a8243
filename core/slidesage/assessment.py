"""Predictions set against outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.outcomes.classification import Agreement, agreement, auroc_performance
from slidesage.outcomes.concordance import Performance, against_retraining, survival_performance
from slidesage.outcomes.endpoint import Endpoint
from slidesage.outcomes.survival import Curve, Survival
from slidesage.outcomes.targets import Labels, Observed, as_target
from slidesage.resampling import FEWEST_PATIENTS, percentiles_within


@dataclass(frozen=True)
class Assessment:
    performance: Performance | None
    agreement: Agreement | None
    classes: list[str]
    """Empty for survival."""
    explained_class: str | None
    """Whose probability the concepts are set against."""
    fold: list[int]
    outputs: list[list[float]]
    percentile: list[float]
    """Of the score, from 0 to 100."""
    was_in_training: list[bool]
    curves: list[Curve]
    """Empty unless the model knows the times of its bins."""

    @property
    def explained_output(self) -> int:
        return self.classes.index(self.explained_class) if self.explained_class else 0

    @property
    def score(self) -> Floats:
        """The prediction that is explained: the prognostic score, or the probability of one class."""
        return np.array(self.outputs)[:, self.explained_output]

    @property
    def risk_percentile(self) -> Floats:
        """Higher for shorter survival, or for the class that is explained."""
        return np.array(self.percentile) if self.classes else 100 - np.array(self.percentile)

    def endpoint(self, observed: Sequence[Observed]) -> Endpoint | None:
        """None where the model could not be tested."""
        if self.performance is None:
            return None
        target = as_target(observed, self.classes)
        if not isinstance(target, Survival):
            of_class = np.array([one.label == self.explained_class for one in observed])
            target = Survival(1.0 - of_class, of_class)
        risk = self.score if self.classes else -self.score
        everyone = Endpoint(np.arange(len(target)), np.array(self.fold), risk, target, bool(self.classes))
        return everyone[~np.array(self.was_in_training)]


def assess(
    outputs: Floats,
    fold: Integers,
    observed: Sequence[Observed],
    *,
    classes: Sequence[str] = (),
    explained_class: str | None = None,
    was_in_training: Sequence[bool] = (),
    scores_are_percentiles: bool = False,
    curves: Sequence[Curve] = (),
    by_chance: Sequence[float] = (),
    seed: int = 0,
) -> Assessment:
    """Patients whom the model was trained on get a prediction, but do not count towards its performance."""
    seen = np.array(was_in_training or [False] * len(fold))
    target, new = as_target(observed, classes), ~seen
    performance = agreed = None
    if isinstance(target, Labels) and new.sum() >= FEWEST_PATIENTS:
        performance = auroc_performance(target[new], outputs[new], fold[new], seed)
        agreed = agreement(target[new], outputs[new])
    elif isinstance(target, Survival) and new.sum() >= FEWEST_PATIENTS:
        performance = survival_performance(target[new], outputs[new, 0], fold[new], seed)
    if performance and by_chance:
        performance = against_retraining(performance, by_chance)

    explained = explained_class or (classes[-1] if classes else None)
    score = outputs[:, classes.index(explained) if explained else 0]
    percentile = 100 * (score if scores_are_percentiles else percentiles_within(fold, score))
    return Assessment(
        performance,
        agreed,
        list(classes),
        explained,
        fold.tolist(),
        outputs.tolist(),
        percentile.tolist(),
        seen.tolist(),
        list(curves),
    )
