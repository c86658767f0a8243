"""Follow-up of a group of patients, and its Kaplan–Meier curve."""

from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Flags, Floats, Integers


@dataclass(frozen=True)
class Survival:
    time: Floats
    event: Flags
    """True where the event happened, False where follow-up ended first."""

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, patients: Integers | Flags) -> "Survival":
        return Survival(self.time[patients], self.event[patients])


@dataclass(frozen=True)
class KaplanMeier:
    """One entry for each distinct time."""

    time: Floats
    surviving: Floats
    at_risk: Integers
    events: Integers
    censored: Integers


@dataclass(frozen=True)
class Curve:
    """A predicted survival curve, from time zero to the last finite bin edge."""

    time: list[float]
    surviving: list[float]

    def at(self, time: float) -> float:
        """With a constant hazard within each bin."""
        return float(np.exp(np.interp(time, self.time, np.log(np.maximum(self.surviving, 1e-12)))))


def kaplan_meier(survival: Survival) -> KaplanMeier:
    times, at_time, leaving = np.unique(survival.time, return_inverse=True, return_counts=True)
    events = np.bincount(at_time[survival.event], minlength=len(times))
    at_risk = np.cumsum(leaving[::-1])[::-1]
    return KaplanMeier(times, np.cumprod(1 - events / at_risk), at_risk, events, leaving - events)
