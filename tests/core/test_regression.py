"""Cox and logistic regression, and what is built on them, against lifelines and scipy."""

import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter, KaplanMeierFitter
from scipy import optimize, stats
from scipy.special import expit

from slidesage.concepts.evidence import outcome_effects
from slidesage.errors import CohortError, TableError
from slidesage.outcomes.endpoint import Endpoint
from slidesage.outcomes.factors import Columns, Grouping, Measure, factor
from slidesage.outcomes.regression import cox, logistic
from slidesage.outcomes.survival import Curve, Survival
from slidesage.scrutiny.added_value import added_value
from slidesage.scrutiny.calibration import calibrate


def patients(count=300, seed=0):
    """With many tied times."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"age": random.normal(60, 12, count), "stage": random.integers(3, size=count)})
    table["risk"], table["fold"] = random.normal(size=count), np.arange(count) % 5
    time = random.exponential(np.exp(-0.03 * (table.age - 60) - 0.4 * table.stage - 0.6 * table.risk))
    table["time"], table["event"] = np.minimum(time, 1).round(1), time < 1
    table["risk"] = table.groupby("fold").risk.transform(stats.zscore)
    return table, Endpoint(
        np.arange(count), table.fold.values, table.risk.values, Survival(table.time.values, table.event.values), False
    )


def lifelines(table, *columns):
    fitter = CoxPHFitter().fit(
        table[[*columns, "time", "event", "fold"]],
        "time",
        "event",
        strata="fold",
        fit_options={"precision": 1e-12, "r_precision": 1e-14},
    )
    return fitter.summary[
        ["exp(coef)", "exp(coef) lower 95%", "exp(coef) upper 95%", "p"]
    ].values, fitter.log_likelihood_


def numbers(*effects):
    return np.array([[effect.ratio, effect.ci_low, effect.ci_high, effect.p] for effect in effects])


@pytest.mark.parametrize("seed", range(3))
def test_cox_with_ties_and_strata_is_that_of_lifelines(seed):
    table, endpoint = patients(seed=seed)
    fit = cox(table[["age", "stage", "risk"]].values, endpoint.survival, endpoint.fold)
    theirs, log_likelihood = lifelines(table, "age", "stage", "risk")
    assert numbers(*map(fit.effect, range(3))) == pytest.approx(theirs, rel=1e-4)
    assert fit.log_likelihood == pytest.approx(log_likelihood)


def test_a_concepts_effect_is_per_standard_deviation_whatever_each_folds_scale():
    table, endpoint = patients()
    (effect,) = outcome_effects((table.risk * (1 + table.fold) + table.fold).values[:, None], endpoint)
    assert numbers(effect) == pytest.approx(lifelines(table, "risk")[0], rel=1e-4)


def test_logistic_regression_finds_the_maximum_that_scipy_finds():
    table, endpoint = patients()
    x, happened = table[["stage", "risk"]].values, table.event.values
    theirs = optimize.minimize(
        lambda b: -stats.bernoulli.logpmf(happened, expit(x @ b[:2] + b[2:][endpoint.fold])).sum(), np.zeros(7)
    )
    fit = logistic(x, happened, endpoint.fold)
    assert (fit.log_likelihood, *fit.coefficients) == pytest.approx((-theirs.fun, *theirs.x[:2]), abs=1e-4)


def test_the_clinics_regression_with_and_without_the_score_is_that_of_lifelines():
    table, endpoint = patients()
    ages = ["NA" if row < 7 else f"{age}".replace(".", ",") for row, age in enumerate(table.age)]
    stages = [("Stage I", "stage ii", "Stage III")[stage] for stage in table.stage]
    found = added_value(endpoint, [factor("age", ages), factor("stage", stages)])
    known = table.assign(age=table.age / 10, II=table.stage == 1, III=table.stage == 2)[7:]
    known["risk"] = known.groupby("fold").risk.transform(stats.zscore)
    (alone, before), (both, after) = lifelines(known, "age", "II", "III"), lifelines(known, "age", "II", "III", "risk")

    assert [term.name for term in found.terms[:2]] == ["age, per 10", "stage: stage ii against Stage I"]
    assert numbers(*(term.without for term in found.terms[:-1])) == pytest.approx(alone, rel=1e-4)
    assert numbers(*(term.with_score for term in found.terms)) == pytest.approx(both, rel=1e-4)
    assert found.p == pytest.approx(stats.norm.sf(np.sqrt(2 * (after - before) / 1.5)), rel=1e-4)
    assert (found.patients, found.incomplete, found.adds, found.gain.ci_low > 0) == (293, 7, True, True)


def test_a_score_that_only_repeats_a_covariate_adds_nothing():
    table, endpoint = patients()
    echo = Endpoint(**vars(endpoint) | {"risk": table.age.values + np.random.default_rng(1).normal(0, 6, 300)})
    assert added_value(echo, [Measure("other", np.random.default_rng(2).normal(size=300))]).adds
    assert not added_value(echo, [Measure("age", table.age.values)]).adds


def test_covariates_that_cannot_be_used_are_named():
    table, endpoint = patients()
    with pytest.raises(CohortError, match=r"'months, per 100' follows from the other columns"):
        added_value(endpoint, [Measure("age", table.age.values), Measure("months", 12 * table.age.values)])
    with pytest.raises(CohortError, match="too few"):
        added_value(endpoint, [factor("empty", ["1"] * 5 + [""] * 295)])
    with pytest.raises(TableError, match="'age' holds numbers, but also '>89'"):
        factor("age", [*map(str, range(40, 60)), ">89"])
    spared = Grouping("stage", ["0", "I"], (table.event | (table.index > 40)).values.astype(int))
    assert added_value(endpoint, [spared]).terms[0].with_score is None


def test_codes_are_groups_however_many_there_are():
    codes = [str(number) for number in range(1, 9)]
    assert isinstance(factor("age", codes), Measure)
    found = (
        factor("centre", codes),
        factor("ward", [f"0{code}" for code in codes]),
        Columns([{"x": c} for c in codes], "x")["x"],
    )
    assert [len(one.levels) for one in found] == [8, 8, 8]


def test_a_perfect_model_is_calibrated_where_times_are_whole_years():
    random = np.random.default_rng(0)
    hazard = np.exp(random.normal(-1, 0.5, 40_000))
    survival = Survival(np.floor(random.exponential(1 / hazard)), np.ones(40_000, bool))
    endpoint = Endpoint(np.arange(40_000), np.zeros(40_000, int), hazard, survival, False)
    groups = calibrate(endpoint, [Curve([0, 2], [1, np.exp(-2 * h)]) for h in hazard]).groups
    assert [g.predicted for g in groups] == pytest.approx([g.observed.value for g in groups], abs=0.02)


def test_calibration_sets_predicted_chances_against_kaplan_and_meier():
    random = np.random.default_rng(0)
    hazard = np.exp(random.normal(size=3000))
    time, lost = random.exponential(1 / hazard), random.exponential(2, 3000)
    survival = Survival(np.minimum(time, lost), time <= lost)
    endpoint = Endpoint(np.arange(3000), np.zeros(3000, int), hazard, survival, False)
    right, doubled = (calibrate(endpoint, [Curve([0, 0.5], [1, np.exp(-k * h / 2)]) for h in hazard]) for k in (1, 2))
    assert [g.predicted for g in right.groups] == pytest.approx([g.observed.value for g in right.groups], abs=0.04)
    assert all(group.predicted > group.observed.ci_high for group in doubled.groups)

    lowest = survival[np.argsort(hazard)[:600]]
    theirs = KaplanMeierFitter().fit(lowest.time, lowest.event)
    observed = right.groups[0].observed
    assert observed.value == pytest.approx(1 - theirs.predict(0.5))
    interval = sorted(1 - theirs.confidence_interval_.loc[:0.5].iloc[-1])
    assert [observed.ci_low, observed.ci_high] == pytest.approx(interval, abs=0.003)
