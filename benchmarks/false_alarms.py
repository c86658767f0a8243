"""How often the tests fire on random outcomes, and on a weak effect. Usage: false_alarms.py [COHORTS [DATA]].

Ridge regression stands in for ABMIL, except on the shuffles of TCGA-KIRC, which need DATA.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import softmax

from slidesage.arrays import Floats, Integers, unit
from slidesage.assessment import assess
from slidesage.concepts.evidence import outcome_effects
from slidesage.mil.protocol import FOLDS, QUICK, SHUFFLES, assign_folds, shuffled_within, split
from slidesage.multiplicity import is_significant
from slidesage.outcomes.concordance import against_retraining, c_index, survival_performance
from slidesage.outcomes.factors import Measure
from slidesage.outcomes.survival import Survival
from slidesage.outcomes.targets import Observed
from slidesage.scrutiny.added_value import added_value

PATIENTS, PATCHES, DIMENSIONS, CONCEPTS = 200, 16, 20, 25
WEAK_EFFECT = 0.52
"""Per standard deviation. It gives a test C-index near 0.59."""
KIRC_SHUFFLES = 40


@dataclass(frozen=True)
class Fired:
    c_index: float
    better_than_chance: bool
    some_outcome_q: bool
    adds_to_a_covariate: bool


def simulated(seed: int, effect: float = 0) -> Fired:
    random = np.random.default_rng(seed)
    bags = random.normal(size=(PATIENTS, 1, DIMENSIONS)) + random.normal(size=(PATIENTS, PATCHES, DIMENSIONS))
    survival = _follow_up(effect * bags.mean(axis=1)[:, 0], random)
    fold = assign_folds(survival, seed)
    weights = _ridge(bags.mean(axis=1), survival, fold)
    risk_of_patch = np.einsum("pnd,pd->pn", bags, weights)
    attention = softmax(risk_of_patch / risk_of_patch.std() / 2, axis=1)
    attended = np.einsum("pn,pnd->pd", attention, unit(bags))
    return _fired(-risk_of_patch.mean(axis=1), attended, survival, fold, seed)


def with_sites_apart(seed: int) -> bool:
    """Sites differ in their features and in their outcomes, and nothing else predicts."""
    random = np.random.default_rng(seed)
    site = random.integers(15, size=PATIENTS)
    x = random.normal(size=(15, DIMENSIONS))[site] + random.normal(size=(PATIENTS, DIMENSIONS))
    survival, sites = _follow_up(random.normal(0, 0.5, 15)[site], random), site.astype(str).tolist()
    fold = assign_folds(survival, seed, sites)

    def score(outcomes: Survival) -> Floats:
        return np.asarray(-(x * _ridge(x, outcomes, fold)).sum(axis=1))

    shuffled = (survival[shuffled_within(sites, seed * SHUFFLES + number)] for number in range(SHUFFLES))
    by_chance = [
        float(np.mean([c_index(one[fold == k], score(one)[fold == k]) for k in range(FOLDS)])) for one in shuffled
    ]
    performance = survival_performance(survival, score(survival), fold)
    return bool(performance and against_retraining(performance, by_chance).better_than_chance)


def shuffled_kirc(data: Path) -> list[Fired]:
    """The real model with one setting, as `--quick` trains it."""
    from benchmarks.bags import kirc
    from slidesage.mil.predictions import predict_by_fold
    from slidesage.mil.sweep import sweep

    (bags, real), found = kirc(data), []
    for seed in range(KIRC_SHUFFLES):
        survival = real[np.random.default_rng([1, seed]).permutation(len(real))]
        fold = assign_folds(survival, seed)
        predicted = predict_by_fold(
            [m.predict for m in sweep(bags, survival, fold, QUICK, seed=seed).models], fold, bags
        )
        attended = np.stack([attention @ unit(bag) for attention, bag in zip(predicted.attention, bags, strict=True)])
        found.append(_fired(predicted.outputs[:, 0], attended, survival, fold, seed))
        print(seed, found[-1], file=sys.stderr, flush=True)
    return found


def _follow_up(log_hazard: Floats, random: np.random.Generator) -> Survival:
    """About half have the event."""
    event_time, censored_at = random.exponential(np.exp(-log_hazard)), random.exponential(size=len(log_hazard))
    return Survival(np.minimum(event_time, censored_at), event_time <= censored_at)


def _ridge(x: Floats, survival: Survival, fold: Integers) -> Floats:
    """[patients, dimensions]: the weights of the fold that holds each out, fitted to martingale residuals."""
    weights = np.empty(x.shape)
    for number in range(FOLDS):
        parts = split(fold, number)
        seen, own = x[parts.train] - x[parts.train].mean(axis=0), survival[parts.train]
        residual = own.event - own.time * own.event.sum() / own.time.sum()
        weights[parts.test] = np.linalg.solve(seen.T @ seen + len(seen) * np.eye(x.shape[1]), seen.T @ residual)
    return weights


def _fired(score: Floats, attended: Floats, survival: Survival, fold: Integers, seed: int) -> Fired:
    random, observed = np.random.default_rng([2, seed]), list(map(Observed, survival.time, survival.event))
    assessment = assess(score[:, None], fold, observed, seed=seed)
    performance, endpoint = assessment.performance, assessment.endpoint(observed)
    assert performance is not None
    assert endpoint is not None
    effects = outcome_effects(attended @ random.normal(size=(attended.shape[1], CONCEPTS)), endpoint)
    adds = added_value(endpoint, [Measure("age", random.normal(size=len(score)))]).adds
    return Fired(
        performance.mean, performance.better_than_chance, any(e and is_significant(e.q) for e in effects), adds
    )


def _report(title: str, found: Sequence[Fired]) -> None:
    c, *shares = np.mean([list(vars(one).values()) for one in found], axis=0)
    rates = "better than chance {:.1%}, some outcome q < 0.05 {:.1%}, adds to a covariate {:.1%}".format(*shares)
    print(f"{title} ({len(found)}): mean C-index {c:.3f}; {rates}", flush=True)


def main(cohorts: int, data: Path | None) -> None:
    if cohorts:
        _report("Random outcomes", [simulated(seed) for seed in range(cohorts)])
        _report("A weak effect", [simulated(seed, WEAK_EFFECT) for seed in range(cohorts // 2)])
        print(f"Sites apart ({cohorts // 2}): {np.mean([with_sites_apart(seed) for seed in range(cohorts // 2)]):.1%}")
    if data:
        _report("TCGA-KIRC, shuffled", shuffled_kirc(data))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000, Path(sys.argv[2]) if sys.argv[2:] else None)
