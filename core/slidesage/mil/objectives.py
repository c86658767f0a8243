"""What one fold's models learn, and how they are judged."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import logit
from torch import Tensor

from slidesage.arrays import Floats, Integers
from slidesage.mil.abmil import prognostic_score, survival_loss
from slidesage.mil.protocol import baseline_hazard, bin_edges, time_bins
from slidesage.outcomes.concordance import c_index
from slidesage.outcomes.survival import Survival


@dataclass(frozen=True)
class SurvivalObjective:
    survival: Survival
    edges: Floats
    bins: Integers
    starting_logits: Tensor

    @classmethod
    def fitted_to(cls, survival: Survival, train: Integers) -> "SurvivalObjective":
        """Bins and the baseline hazard come from the training patients alone."""
        edges = bin_edges(survival[train])
        start = logit(baseline_hazard(survival[train], edges)).astype(np.float32)
        return cls(survival, edges, time_bins(survival.time, edges), torch.from_numpy(start))

    def loss(self, logits: Tensor, patient: int) -> Tensor:
        return survival_loss(logits, int(self.bins[patient]), bool(self.survival.event[patient]))

    def merit(self, logits: Tensor, patients: Integers) -> float:
        """The C-index of logits [patients, bins]."""
        return c_index(self.survival[patients], prognostic_score(logits).cpu().numpy())
