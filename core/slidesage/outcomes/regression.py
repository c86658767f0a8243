"""Cox and logistic regression, with a baseline of its own for each stratum."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from slidesage.arrays import Flags, Floats, Integers
from slidesage.outcomes.survival import Survival
from slidesage.resampling import Z_95, members_by_fold

_Likelihood = Callable[[Floats], tuple[float, Floats, Floats]]
"""Coefficients to the log-likelihood, its gradient, and the information."""

_MOST_STEPS = 60
_WILDEST_ERROR = 10
"""Of a coefficient. It grows without end where, say, nobody of one stage had the event."""


@dataclass(frozen=True)
class Effect:
    """A hazard ratio, or for labels an odds ratio, with Wald's 95% interval and two-sided p."""

    ratio: float
    ci_low: float
    ci_high: float
    p: float
    q: float | None = None


@dataclass(frozen=True)
class Fit:
    coefficients: Floats
    errors: Floats
    log_likelihood: float

    def effect(self, column: int, step: float = 1) -> Effect | None:
        """Of this step along the column. None where the data do not bound it."""
        value, error = float(self.coefficients[column]), float(self.errors[column])
        if not 0 < error < _WILDEST_ERROR:
            return None
        low, high = (math.exp(step * (value + side * Z_95 * error)) for side in (-1, 1))
        return Effect(math.exp(step * value), low, high, float(2 * scipy.special.ndtr(-abs(value) / error)))


def cox(x: Floats, survival: Survival, strata: Integers) -> Fit:
    """`x` is [patients, covariates]. Ties are Efron's."""
    parts = [_partial_likelihood(x[members], survival[members]) for members in members_by_fold(strata)]

    def likelihood(beta: Floats) -> tuple[float, Floats, Floats]:
        value, gradient, information = zip(*(part(beta) for part in parts), strict=True)
        return sum(value), np.sum(gradient, axis=0), np.sum(information, axis=0)

    return _maximise(likelihood, x.shape[1])


def logistic(x: Floats, happened: Flags, strata: Integers) -> Fit:
    design = np.hstack([x, strata[:, None] == np.unique(strata)])

    def likelihood(beta: Floats) -> tuple[float, Floats, Floats]:
        logit = design @ beta
        chance = scipy.special.expit(logit)
        value = float(logit[happened].sum() - np.logaddexp(0, logit).sum())
        return value, design.T @ (happened - chance), design.T * (chance * (1 - chance)) @ design

    fit, wanted = _maximise(likelihood, design.shape[1]), slice(x.shape[1])
    return Fit(fit.coefficients[wanted], fit.errors[wanted], fit.log_likelihood)


def _partial_likelihood(x: Floats, survival: Survival) -> _Likelihood:
    by_time = np.argsort(survival.time, kind="stable")
    x, time, event = x[by_time] - x.mean(axis=0), survival.time[by_time], survival.event[by_time]
    # For each event: the first patient at risk, and the run of events that are tied with it.
    times = time[event]
    at_risk, first, end = np.searchsorted(time, times), *(np.searchsorted(times, times, s) for s in ("left", "right"))
    gone = (np.arange(len(times)) - first) / (end - first)
    events_by = np.searchsorted(times, time, "right")

    def over_ties(values: Floats) -> Floats:
        totals = np.insert(values.cumsum(axis=0), 0, 0, axis=0)
        return np.asarray(totals[end] - totals[first])

    def likelihood(beta: Floats) -> tuple[float, Floats, Floats]:
        log_risk = x @ beta - (x @ beta).max()
        risk = np.exp(log_risk)
        weighted = risk[:, None] * np.column_stack([np.ones(len(x)), x])
        sums = weighted[::-1].cumsum(axis=0)[::-1][at_risk] - gone[:, None] * over_ties(weighted[event])
        total, mean = sums[:, 0], sums[:, 1:] / sums[:, :1]
        exposure = np.r_[0, (1 / total).cumsum()][events_by]
        exposure[event] -= over_ties(gone / total)
        value = float(log_risk[event].sum() - np.log(total).sum())
        return value, (x[event] - mean).sum(axis=0), x.T * (risk * exposure) @ x - mean.T @ mean

    return likelihood


def _maximise(likelihood: _Likelihood, size: int) -> Fit:
    """Newton's method, halving a step that overshoots."""
    beta: Floats = np.zeros(size)
    value, gradient, information = likelihood(beta)
    stride, floor = 1.0, 1e-9 * np.eye(size)
    for _ in range(_MOST_STEPS):
        step = stride * np.linalg.solve(information + floor, gradient)
        if abs(step @ gradient) < 1e-10:
            break
        with np.errstate(all="ignore"):
            tried = likelihood(beta + step)
        if tried[0] >= value and np.isfinite(tried[2]).all():
            beta, (value, gradient, information), stride = beta + step, tried, 1.0
        else:
            stride /= 2
    return Fit(beta, np.sqrt(np.abs(np.linalg.inv(information + floor).diagonal())), value)
