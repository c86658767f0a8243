"""The planted truth: log hazard = 5 × (share of the adverse tissue − share of the favourable tissue)."""

from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Integers
from slidesage.outcomes.survival import Survival

EFFECT = 5.0
_TYPICAL_MONTHS = 40
_FOLLOW_UP_MONTHS = (24, 120)


@dataclass(frozen=True)
class Planted:
    kinds: Integers
    """[patients, patches]: the kind of tissue in each patch."""
    survival: Survival


def plant(
    patients: int, patches: int, kinds: int, adverse: int, favourable: int, random: np.random.Generator
) -> Planted:
    mixtures = random.dirichlet(np.ones(kinds), patients)
    drawn = np.stack([random.choice(kinds, patches, p=mixture) for mixture in mixtures])
    log_hazard = EFFECT * ((drawn == adverse).mean(axis=1) - (drawn == favourable).mean(axis=1))
    event_time = random.exponential(_TYPICAL_MONTHS * np.exp(-log_hazard))
    follow_up = random.uniform(*_FOLLOW_UP_MONTHS, patients)
    return Planted(drawn, Survival(np.minimum(event_time, follow_up).round(2), event_time <= follow_up))
