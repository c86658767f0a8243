"""Whether predicted chances are as large as they say."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats
from slidesage.outcomes.endpoint import Endpoint
from slidesage.outcomes.survival import Curve, Survival, kaplan_meier
from slidesage.resampling import Z_95, Estimate

_FEWEST_IN_A_GROUP = 15
_MOST_GROUPS = 5


@dataclass(frozen=True)
class CalibrationGroup:
    patients: int
    predicted: float
    observed: Estimate


@dataclass(frozen=True)
class Calibration:
    horizon: float | None
    """Before when the event is to have happened. None for a class."""
    groups: list[CalibrationGroup]


def calibrate(endpoint: Endpoint, curves: Sequence[Curve]) -> Calibration | None:
    """`curves` are the roster's. The horizon is the latest time that all of them reach."""
    if endpoint.is_class:
        horizon, groups = None, _groups(endpoint.risk, endpoint.survival, 1)
    elif curves:
        horizon = min(curve.time[-1] for curve in curves)
        groups = _groups(np.array([1 - curves[i].at(horizon) for i in endpoint.patients]), endpoint.survival, horizon)
    else:
        return None
    return Calibration(horizon, groups) if groups else None


def _groups(chance: Floats, survival: Survival, horizon: float) -> list[CalibrationGroup]:
    """Equal groups by the predicted chance of an event before the horizon, less any whose follow-up ends before it."""
    count = min(_MOST_GROUPS, len(chance) // _FEWEST_IN_A_GROUP)
    groups = np.array_split(np.argsort(chance, kind="stable"), count) if count > 1 else []
    return [
        CalibrationGroup(len(members), float(chance[members].mean()), observed)
        for members in groups
        if (observed := _share_by(survival[members], horizon))
    ]


def _share_by(survival: Survival, horizon: float) -> Estimate | None:
    """One less Kaplan and Meier's estimate, with Wilson's interval on the number of patients that it is worth."""
    curve = kaplan_meier(survival)
    passed = curve.time < horizon  # Bins are closed on the left, so an event at an edge is not yet in a curve.
    surviving = float(np.r_[1, curve.surviving[passed]][-1])
    if surviving and curve.time[-1] < horizon:
        return None
    worth = float((survival.time >= horizon).sum() if surviving else len(survival))
    if 0 < surviving < 1:  # From Greenwood's variance.
        events, at_risk = curve.events[passed], curve.at_risk[passed]
        worth = (1 - surviving) / surviving / float((events / at_risk / (at_risk - events)).sum())
    share, weight = 1 - surviving, Z_95**2 / worth
    centre, reach = share + weight / 2, math.sqrt(weight * share * surviving + weight**2 / 4)
    return Estimate(share, max(0, (centre - reach) / (1 + weight)), min(1, (centre + reach) / (1 + weight)))
