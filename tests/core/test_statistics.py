"""Each statistic against an independent answer."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from lifelines import KaplanMeierFitter
from lifelines.utils import concordance_index
from scipy import stats

from slidesage.concepts.profile import concept_profile
from slidesage.multiplicity import benjamini_hochberg, holm
from slidesage.outcomes.concordance import c_index, comparable_pairs, permutation_variance, survival_performance
from slidesage.outcomes.survival import Survival, kaplan_meier
from slidesage.resampling import percentiles_within

tied_patients = st.lists(st.tuples(st.integers(0, 6), st.booleans(), st.integers(0, 4)), min_size=2, max_size=40)
seeded = settings(derandomize=True, deadline=None)


def columns(patients):
    time, event, score = (np.array(column) for column in zip(*patients, strict=True))
    return Survival(time.astype(float), event), score.astype(float)


def random_survival(random, patients):
    return Survival(random.exponential(size=patients).round(1), random.random(patients) < 0.6)


@seeded
@given(tied_patients)
def test_the_c_index_is_that_of_lifelines(patients):
    survival, score = columns(patients)
    assume(comparable_pairs(survival).any())
    assert c_index(survival, score) == pytest.approx(concordance_index(survival.time, score, survival.event))


def test_reversed_predictions_score_zero():
    survival = Survival(np.arange(1.0, 11), np.ones(10, bool))
    assert (c_index(survival, survival.time), c_index(survival, -survival.time)) == (1, 0)


@seeded
@given(tied_patients)
def test_kaplan_meier_is_that_of_lifelines(patients):
    survival, _ = columns(patients)
    curve, theirs = kaplan_meier(survival), KaplanMeierFitter().fit(survival.time, survival.event)
    assert curve.surviving == pytest.approx(theirs.survival_function_at_times(curve.time).to_numpy())
    assert curve.at_risk.tolist() == theirs.event_table.at_risk[curve.time].tolist()


def test_the_permutation_variance_is_that_of_permuting():
    random = np.random.default_rng(0)
    survival, score = random_survival(random, 30), random.integers(0, 12, 30).astype(float)
    permuted = [c_index(survival, random.permutation(score)) for _ in range(10_000)]
    assert permutation_variance(comparable_pairs(survival), score) == pytest.approx(np.var(permuted), rel=0.04)


def test_the_test_against_chance_allows_for_shared_training_patients():
    random = np.random.default_rng(1)
    survival, fold = random_survival(random, 150), np.arange(150) % 5
    score = survival.time + random.normal(0, 5, 150)

    def mean_c_index(shuffle):
        return np.mean([c_index(survival[fold == k], shuffle(score[fold == k])) for k in range(5)])

    chance_sd = np.std([mean_c_index(random.permutation) for _ in range(3000)])
    performance = survival_performance(survival, score, fold)
    assert performance.mean == pytest.approx(mean_c_index(np.asarray))
    assert stats.norm.isf(performance.p) == pytest.approx((performance.mean - 0.5) / chance_sd / 1.5**0.5, rel=0.05)


def test_the_interval_is_a_bootstrap_within_folds_widened():
    random = np.random.default_rng(2)
    survival, fold = random_survival(random, 150), np.arange(150) % 5
    score = survival.time + random.normal(0, 1, 150)

    def resampled():
        drawn = (random.choice(np.flatnonzero(fold == k), 30) for k in range(5))
        return np.mean([c_index(survival[members], score[members]) for members in drawn])

    low, high = np.quantile([resampled() for _ in range(3000)], [0.025, 0.975])
    performance = survival_performance(survival, score, fold)
    assert performance.ci_high - performance.ci_low == pytest.approx((high - low) * 1.5**0.5, rel=0.07)


def test_constant_predictions_are_no_better_than_chance():
    performance = survival_performance(random_survival(np.random.default_rng(0), 50), np.ones(50), np.arange(50) % 5)
    assert (performance.mean, performance.better_than_chance) == (0.5, False)


def test_the_profile_is_that_of_scipy_within_folds():
    random = np.random.default_rng(3)
    fold, prediction = np.arange(100) % 5, random.normal(size=100).round(1)
    score = (0.25 * prediction + random.normal(size=100)).round(1)

    def mean_r(pick_score, pick_prediction):
        ranks = [stats.rankdata(pick(), axis=-1) for pick in (pick_score, pick_prediction)]
        return stats.pearsonr(*ranks, axis=-1).statistic.mean(axis=-1)

    members = np.arange(100).reshape(20, 5).T
    drawn = np.take_along_axis(members[None], random.integers(20, size=(8000, 5, 20)), axis=-1)
    shuffled = random.permuted(np.tile(members, (8000, 1, 1)), axis=-1)
    r = np.mean([stats.spearmanr(score[one], prediction[one]).statistic for one in members])
    interval = np.quantile(mean_r(lambda: score[drawn], lambda: prediction[drawn]), [0.025, 0.975])
    p = np.mean(np.abs(mean_r(lambda: score[members], lambda: prediction[shuffled])) >= abs(r))

    # Each fold's model has its own scale, which must not matter.
    (row,) = concept_profile(["concept"], score[:, None], prediction + 10 * fold, fold)
    assert row.r == pytest.approx(r)
    assert [row.ci_low, row.ci_high] == pytest.approx(interval, abs=0.012)
    assert row.p == pytest.approx(p, abs=0.012)
    assert 0.005 < p < 0.5


def test_a_constant_score_is_not_estimable_and_leaves_the_others_alone():
    prediction = np.arange(50.0)
    scores = np.stack([np.ones(50), -prediction], axis=1)
    constant, falling = concept_profile(["a", "b"], scores, prediction, np.arange(50) % 5)
    assert (constant.r, constant.ci_low, constant.q) == (None, None, None)
    assert (falling.r, falling.q) == (pytest.approx(-1), falling.p)


@seeded
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_q_values_are_those_of_scipy(p):
    assert benjamini_hochberg(p) == pytest.approx(stats.false_discovery_control(p))


def test_holm_counts_discarded_tests_and_passes_over_those_that_could_not_be_made():
    assert holm([0.04, None, 0.01, 0.011]) == [pytest.approx(0.04), None, pytest.approx(0.03), pytest.approx(0.03)]
    assert holm([0.04, 0.01], discarded=3) == pytest.approx([0.16, 0.05])


def test_percentiles_never_compare_two_folds():
    assert percentiles_within(np.array([0, 0, 1, 1]), np.array([1, 2, 200, 100])).tolist() == [0.25, 0.75, 0.75, 0.25]
