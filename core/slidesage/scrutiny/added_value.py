"""Whether the model adds to what the clinic knows: one regression without its score, and one with it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from slidesage.arrays import Floats
from slidesage.errors import CohortError
from slidesage.mil.protocol import FEWEST_EVENTS
from slidesage.multiplicity import is_significant
from slidesage.outcomes.concordance import comparable_pairs, share_in_order
from slidesage.outcomes.endpoint import Endpoint
from slidesage.outcomes.factors import Grouping, Measure
from slidesage.outcomes.regression import Effect
from slidesage.resampling import Estimate, bootstrap_counts, held_out_parts, mean_where_defined, standardised_within
from slidesage.wording import counted

SCORE = "The model's score, per SD"
_FEWEST_EVENTS_FOR_A_TERM = 3


@dataclass(frozen=True)
class Term:
    name: str
    without: Effect | None
    with_score: Effect | None


@dataclass(frozen=True)
class AddedValue:
    patients: int
    events: int
    incomplete: int
    """Patients who are left out for a missing value."""
    terms: list[Term]
    """The model's score is the last."""
    p: float
    """One-sided, by the likelihood ratio, allowing for folds that share training patients."""
    without: float
    with_score: float
    """C-indices or AUROCs of the two regressions, in patients whom they were not fitted to."""
    gain: Estimate | None

    @property
    def adds(self) -> bool:
        return is_significant(self.p)


def added_value(endpoint: Endpoint, covariates: Sequence[Grouping | Measure], seed: int = 0) -> AddedValue:
    """The covariates are of the whole roster."""
    tested = endpoint[np.all([one.known[endpoint.patients] for one in covariates], axis=0)]
    terms = [term for one in covariates for term in _terms(one, tested)] if len(tested) else []
    _check(tested, terms)
    names, columns, units = zip(*terms, strict=True)
    x = np.column_stack([*columns, standardised_within(tested.fold, tested.risk)])
    alone, both = tested.regress(x[:, :-1]), tested.regress(x)

    inflation = tested.fold_correlation
    z = math.copysign(math.sqrt(max(0, 2 * (both.log_likelihood - alone.log_likelihood))), both.coefficients[-1])
    (without, drawn_without), (with_score, drawn_with) = (_cross_validated(tested, one, seed) for one in (x[:, :-1], x))
    gain = with_score - without
    rows = [Term(name, alone.effect(j, units[j]), both.effect(j, units[j])) for j, name in enumerate(names)]
    return AddedValue(
        len(tested),
        tested.events,
        len(endpoint) - len(tested),
        [*rows, Term(SCORE, None, both.effect(-1))],
        float(scipy.special.ndtr(-z / inflation)),
        without,
        with_score,
        Estimate.of(gain, gain + inflation * (drawn_with - drawn_without - gain)),
    )


def _terms(covariate: Grouping | Measure, tested: Endpoint) -> list[tuple[str, Floats, float]]:
    """Each one's name, its column, and how far along that its ratio is quoted for."""
    if isinstance(covariate, Measure):
        values = covariate.values[tested.patients]
        if not np.ptp(values):
            return []
        step = 10.0 ** math.floor(math.log10(values.std()))
        return [(f"{covariate.name}, per {step:g}", values / values.std(), step / float(values.std()))]
    groups = Grouping(covariate.name, covariate.levels, covariate.index[tested.patients]).without_rare()
    # Against a level without events, every other's ratio would be infinite.
    present, with_events = np.unique(groups.index), np.unique(groups.index[tested.survival.event])
    first = with_events[0] if len(with_events) else present[0]
    return [
        (f"{groups.name}: {groups.levels[level]} against {groups.levels[first]}", 1.0 * (groups.index == level), 1.0)
        for level in present[present != first]
    ]


def _check(tested: Endpoint, terms: list[tuple[str, Floats, float]]) -> None:
    events = min(tested.events, len(tested) - tested.events) if tested.is_class else tested.events
    if events < max(FEWEST_EVENTS, _FEWEST_EVENTS_FOR_A_TERM * (len(terms) + 1)):
        raise CohortError(
            f"The {counted(len(tested), 'patient')} with all of these values have {counted(events, 'event')}, too few "
            f"for {counted(len(terms) + 1, 'term')}. Choose fewer columns, or ones with fewer different values."
        )
    if not terms:
        raise CohortError("Every patient has the same value in these columns. Choose others.")
    design = np.column_stack([np.ones(len(tested)), *(column for _, column, _ in terms)])
    for count, (name, _, _) in enumerate(terms, 2):
        if np.linalg.matrix_rank(design[:, :count]) < count:
            raise CohortError(f"'{name}' follows from the other columns. Leave one of them out.")


def _cross_validated(tested: Endpoint, x: Floats, seed: int) -> tuple[float, Floats]:
    """The mean concordance, and the same in each resample. One seed draws the same patients for any `x`."""
    random, found = np.random.default_rng(seed), []
    for held in held_out_parts(tested.fold):
        if (pairs := comparable_pairs(tested.survival[held])).any():
            risk = x[held] @ tested[~held].regress(x[~held]).coefficients
            found.append(share_in_order(pairs, -risk, bootstrap_counts(len(risk), random)))
    if not found:
        raise CohortError(
            "No patient with all of these values is known to have outlived another. Choose other columns."
        )
    values, resampled = zip(*found, strict=True)
    return float(np.mean(values)), mean_where_defined(np.stack(resampled))
