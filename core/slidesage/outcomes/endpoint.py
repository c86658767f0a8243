"""The real outcomes of the patients whom a model never saw, in one form for survival and for a class."""

from dataclasses import dataclass, replace

import numpy as np

from slidesage.arrays import Flags, Floats, Integers
from slidesage.outcomes import classification, concordance
from slidesage.outcomes.concordance import comparable_pairs, share_in_order
from slidesage.outcomes.regression import Fit, cox, logistic
from slidesage.outcomes.survival import Survival
from slidesage.resampling import members_by_fold


@dataclass(frozen=True)
class Endpoint:
    patients: Integers
    """Positions in the roster."""
    fold: Integers
    risk: Floats
    """The prediction, higher where the event should come sooner."""
    survival: Survival
    """Being of the class counts as an event at once, which makes the C-index the AUROC."""
    is_class: bool

    def __len__(self) -> int:
        return len(self.patients)

    def __getitem__(self, kept: Integers | Flags) -> "Endpoint":
        return replace(self, **{name: values[kept] for name, values in vars(self).items() if name != "is_class"})

    @property
    def events(self) -> int:
        return int(self.survival.event.sum())

    @property
    def fold_correlation(self) -> float:
        """By how much a test must be widened for folds that share training patients."""
        return (classification if self.is_class else concordance).FOLD_CORRELATION if np.ptp(self.fold) else 1

    def regress(self, x: Floats) -> Fit:
        """On [patients, covariates], stratified by fold."""
        return logistic(x, self.survival.event, self.fold) if self.is_class else cox(x, self.survival, self.fold)

    def concordance_within(self, groups: Integers) -> float | None:
        """The C-index among pairs who share both a fold and a group. None where there is no such pair."""
        pairs, shares = [], []
        for members in members_by_fold(self.fold * (groups.max(initial=0) + 1) + groups):
            if (comparable := comparable_pairs(self.survival[members])).any():
                pairs.append(comparable.sum())
                shares.append(share_in_order(comparable, -self.risk[members], np.ones((1, len(members))))[0])
        return float(np.average(shares, weights=pairs)) if pairs else None
