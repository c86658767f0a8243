"""What one fold's models learn, and how they are judged."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import logit
from torch import Tensor
from torch.nn import functional

from slidesage.arrays import Integers
from slidesage.mil.abmil import prognostic_score, survival_loss
from slidesage.mil.cards import Meaning
from slidesage.mil.protocol import baseline_hazard, bin_edges, time_bins
from slidesage.outcomes.concordance import c_index
from slidesage.outcomes.survival import Survival
from slidesage.outcomes.targets import Labels, Target

LossGradient = Callable[[int, Tensor], Tensor]
"""From a patient and logits [models, outputs] to the derivatives of each model's loss by its logits."""


@dataclass(frozen=True)
class SurvivalObjective:
    meaning: Meaning
    starting_logits: Tensor
    bin_edges: list[float]
    survival: Survival
    bins: Integers

    def loss(self, logits: Tensor, patient: int) -> Tensor:
        return survival_loss(logits, int(self.bins[patient]), bool(self.survival.event[patient]))

    def loss_gradient(self, device: torch.device) -> LossGradient:
        """The hazard less what happened, in each bin that the patient reached."""
        after = np.arange(len(self.starting_logits)) - self.bins[:, None]
        reached, happened = (
            torch.tensor(flags, dtype=torch.float32, device=device)
            for flags in (after <= 0, (after == 0) & self.survival.event[:, None])
        )
        return lambda patient, logits: (logits.sigmoid() - happened[patient]) * reached[patient]

    def merit(self, logits: Tensor, patients: Integers) -> float:
        """The C-index of logits [patients, bins]."""
        return c_index(self.survival[patients], prognostic_score(logits).numpy())


@dataclass(frozen=True)
class LabelObjective:
    """Each class weighs the same, however rare, so that the most probable class is the best for balanced accuracy."""

    meaning: Meaning
    starting_logits: Tensor
    bin_edges: list[float]
    index: Tensor
    class_weights: Tensor

    def loss(self, logits: Tensor, patient: int) -> Tensor:
        label = int(self.index[patient])
        return -float(self.class_weights[label]) * logits.log_softmax(dim=0)[label]

    def loss_gradient(self, device: torch.device) -> LossGradient:
        label = torch.eye(len(self.class_weights))[self.index].to(device)
        weight = self.class_weights[self.index].to(device)
        return lambda patient, logits: (logits.softmax(dim=1) - label[patient]) * weight[patient]

    def merit(self, logits: Tensor, patients: Integers) -> float:
        """Minus the loss. A few patients' AUROC is soon at its best, while the probabilities are still near even."""
        return -float(functional.cross_entropy(logits, self.index[patients], self.class_weights))


Objective = SurvivalObjective | LabelObjective


def fit_objective(target: Target, train: Integers) -> Objective:
    """Bins, the baseline hazard and the classes' weights come from the training patients alone."""
    if isinstance(target, Labels):
        counts = torch.tensor(list(target[train].counts.values()), dtype=torch.float32)
        meaning, index = Meaning("classes", target.classes), torch.from_numpy(target.index)
        return LabelObjective(meaning, torch.zeros(len(counts)), [], index, counts.mean() / counts)
    edges = bin_edges(target[train])
    start = torch.from_numpy(logit(baseline_hazard(target[train], edges)).astype(np.float32))
    return SurvivalObjective(Meaning("hazards"), start, edges.tolist(), target, time_bins(target.time, edges))
