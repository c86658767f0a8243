"""The training protocol: settings, folds and time bins. Nothing here needs torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.errors import CohortError
from slidesage.outcomes.concordance import comparable_pairs
from slidesage.outcomes.survival import Survival
from slidesage.outcomes.targets import Labels, Target
from slidesage.resampling import members_by_fold
from slidesage.wording import counted, listed

VERSION = 1
FOLDS = 5
BINS = 4
MOST_EPOCHS = 40
PATIENCE = 8
FEWEST_EVENTS = 10
FEW_EVENTS = 50
FEWEST_OF_A_CLASS = FOLDS
SHUFFLES = 20
"""Models that are trained on shuffled outcomes, to find what chance is where folds keep sites apart."""


@dataclass(frozen=True)
class Setting:
    learning_rate: float
    hidden: int
    gated: bool = False


GRID = tuple(Setting(*pair) for pair in product((5e-5, 1e-4, 2e-4), (256, 384, 512)))
QUICK = (Setting(2e-4, 256),)


@dataclass(frozen=True)
class Split:
    """Patients' positions in the cohort."""

    train: Integers
    validation: Integers
    test: Integers


def assign_folds(target: Target | None, seed: int, sites: Sequence[str] = ()) -> Integers:
    """Each patient's test fold, stratified by class, or by event and event-time quartile. Refuses a thin cohort.

    With each patient's site, whole sites go to a fold instead.
    """
    if target is None:
        raise CohortError("No patient has both a usable slide and an outcome. Check how slides and rows are matched.")
    stratum = _label_strata(target) if isinstance(target, Labels) else _survival_strata(target)
    if sites:
        return _folds_of_whole_sites(target, sites, seed)
    shuffled = np.random.default_rng(seed).permutation(len(target))
    fold = np.empty(len(target), np.int64)
    fold[shuffled[np.argsort(stratum[shuffled], kind="stable")]] = np.arange(len(target)) % FOLDS
    if isinstance(target, Survival) and not all(comparable_pairs(target[fold == k]).any() for k in range(FOLDS)):
        raise CohortError(
            "In one of the five folds no patient is known to have outlived another, so the model cannot be scored. "
            "Add patients, or check the time column."
        )
    return fold


def shuffled_within(sites: Sequence[str], seed: int) -> Integers:
    """For each patient, whose outcome they get. Each site keeps its own outcomes."""
    random, donor = np.random.default_rng(seed), np.arange(len(sites))
    for members in members_by_fold(np.unique(sites, return_inverse=True)[1]):
        donor[members] = random.permutation(members)
    return donor


def _folds_of_whole_sites(target: Target, sites: Sequence[str], seed: int) -> Integers:
    """The largest site first, each to the fold where it leaves the events, or the classes, most evenly spread."""
    names, site = np.unique(sites, return_inverse=True)
    if len(names) < FOLDS:
        raise CohortError(
            f"Keeping sites apart takes {FOLDS} sites, one for each fold, and there are {len(names)}. "
            "Use the usual folds, or train on one site and apply that model to another."
        )
    kind = target.index if isinstance(target, Labels) else target.event.astype(int)
    shares = np.zeros((len(names), kind.max() + 1))
    np.add.at(shares, (site, kind), 1 / np.bincount(kind)[kind])
    shuffled = np.random.default_rng(seed).permutation(len(names))
    held, fold_of = np.zeros((FOLDS, shares.shape[1])), np.empty(len(names), np.int64)
    for one in shuffled[np.argsort(-shares.sum(axis=1)[shuffled], kind="stable")]:
        fold_of[one] = np.lexsort([held.sum(axis=1), held @ shares[one]])[0]
        held[fold_of[one]] += shares[one]
    fold = fold_of[site]
    usable = (
        held.all()
        if isinstance(target, Labels)
        else all(comparable_pairs(target[fold == k]).any() for k in range(FOLDS))
    )
    if not usable:
        raise CohortError(
            "With sites kept apart, one of the five folds lacks events, or lacks a class, so the model cannot be "
            "scored there. Use the usual folds."
        )
    return fold


def _survival_strata(survival: Survival) -> Integers:
    if (events := int(survival.event.sum())) < FEWEST_EVENTS:
        raise CohortError(
            f"A model needs at least {FEWEST_EVENTS} events, and there {'is' if events == 1 else 'are'} {events} among "
            f"{counted(len(survival), 'usable patient')}. "
            "Add patients, or check which values mean that the event happened."
        )
    return time_bins(survival.time, bin_edges(survival)) + BINS * survival.event


def _label_strata(labels: Labels) -> Integers:
    if len(labels.classes) < 2:
        raise CohortError(f"Every usable patient has the label {listed(labels.classes)}. A model needs two classes.")
    if rare := [name for name, count in labels.counts.items() if count < FEWEST_OF_A_CLASS]:
        raise CohortError(
            f"Each class needs at least {FEWEST_OF_A_CLASS} patients, and there are fewer with {listed(rare)}. "
            "Add patients, or leave those out."
        )
    return labels.index


def split(fold: Integers, number: int) -> Split:
    """One fold tests, the next validates, and the other three train."""
    test, validation = fold == number, fold == (number + 1) % FOLDS
    return Split(np.flatnonzero(~test & ~validation), np.flatnonzero(validation), np.flatnonzero(test))


def bin_edges(survival: Survival) -> Floats:
    """The inner edges: quartiles of the event times, with equal ones merged. The outer bins are open."""
    return np.unique(np.quantile(survival.time[survival.event], np.arange(1, BINS) / BINS))


def time_bins(time: Floats, edges: Floats) -> Integers:
    """Bins are closed on the left."""
    return np.searchsorted(edges, time, side="right")


def baseline_hazard(survival: Survival, edges: Floats) -> Floats:
    """[bins]: (events + ½) / (at risk + 1)."""
    bins = time_bins(survival.time, edges)
    events = np.bincount(bins[survival.event], minlength=len(edges) + 1)
    at_risk = np.cumsum(np.bincount(bins, minlength=len(edges) + 1)[::-1])[::-1]
    return (events + 0.5) / (at_risk + 1)
