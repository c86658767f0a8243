"""The planted truth: log hazard = 5 × (share of the adverse tissue − share of the favourable tissue)."""

from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.outcomes.survival import Survival

EFFECT = 5.0
_TYPICAL_MONTHS = 40
_FOLLOW_UP_MONTHS = (24, 120)


@dataclass(frozen=True)
class Planted:
    kinds: Integers
    """[patients, patches]: the kind of tissue in each patch."""
    log_hazard: Floats
    survival: Survival


def plant(
    patients: int, patches: int, kinds: int, adverse: int, favourable: int, random: np.random.Generator
) -> Planted:
    mixtures = random.dirichlet(np.ones(kinds), patients)
    drawn = np.stack([random.choice(kinds, patches, p=mixture) for mixture in mixtures])
    log_hazard = EFFECT * ((drawn == adverse).mean(axis=1) - (drawn == favourable).mean(axis=1))
    return Planted(drawn, log_hazard, follow_up_of(log_hazard, random))


def follow_up_of(log_hazard: Floats, random: np.random.Generator) -> Survival:
    event_time = random.exponential(_TYPICAL_MONTHS * np.exp(-log_hazard))
    follow_up = random.uniform(*_FOLLOW_UP_MONTHS, len(log_hazard))
    return Survival(np.minimum(event_time, follow_up).round(2), event_time <= follow_up)
