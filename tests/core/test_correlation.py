import numpy as np
import pytest
from scipy import stats

from slidesage.morphometry.correlation import Cutoffs, chance_table, correlate, passing_by_chance, q_of, top_dimensions
from slidesage.morphometry.joining import spearman, within_folds


@pytest.fixture
def cohort():
    """Dimension j follows feature j, ever less closely. The third and fourth features are missing for some."""
    random = np.random.default_rng(0)
    handcrafted = 1e4 + random.standard_normal((40, 6))
    embeddings = random.standard_normal((40, 30))
    embeddings[:, :4] += handcrafted[:, :4] * [8, -4, 2, 1]
    handcrafted[:15, 2], handcrafted[28:, 3] = np.nan, np.nan
    return embeddings, handcrafted


def by_pairs(test, these, those):
    """scipy's statistic and p, each pair on the patients who have both."""
    pairs = [[test(x[~np.isnan(y)], y[~np.isnan(y)]) for y in those.T] for x in these.T]
    return (np.array([[getattr(pair, part) for pair in row] for row in pairs]) for part in ("statistic", "pvalue"))


def test_each_pair_uses_the_patients_who_have_it(cohort):
    r, p = by_pairs(stats.pearsonr, *cohort)

    found = correlate(*cohort)

    assert found.r == pytest.approx(r, abs=1e-9)
    assert found.p == pytest.approx(p, rel=1e-6)
    assert found.patients.tolist() == [40, 40, 25, 28, 40, 40]
    for cutoffs in (Cutoffs(), Cutoffs(0.1, 0.05), Cutoffs(0.3, 1)):
        assert (found.passing(cutoffs) == ((abs(r) >= cutoffs.least_r) & (p <= cutoffs.most_p))).all()


def test_what_is_constant_or_rare_has_no_correlation(cohort):
    embeddings, handcrafted = cohort
    handcrafted[:, 0], handcrafted[9:, 1], handcrafted[:, 5] = 0.1, np.nan, np.nan
    embeddings[15:, 7] = 0.3

    r = correlate(embeddings, handcrafted).r

    assert np.isnan(r[:, [0, 1, 5]]).all()
    assert np.isnan(r[7, 2])
    assert np.isfinite(r[7, 3])


def test_the_top_are_distinct_dimensions_and_fewer_where_fewer_pass(cohort):
    embeddings, handcrafted = cohort
    sparse = correlate(embeddings, np.hstack([handcrafted, handcrafted])).sparse(Cutoffs(least_r=0.6))

    assert top_dimensions(sparse, 288).tolist() == [0, 1, 2, 3]
    assert top_dimensions(sparse, 2).tolist() == [0, 1]


def test_by_chance_as_many_pairs_pass_as_p_says(cohort):
    table, patients = chance_table(*cohort), correlate(*cohort).patients

    assert passing_by_chance(table, patients, Cutoffs(0, 0.05)) == pytest.approx(0.05 * 30 * 6, rel=0.1)
    assert passing_by_chance(table, patients, Cutoffs(0, 1)) == 30 * 6
    assert passing_by_chance(table, patients, Cutoffs(0.9, 1)) == 0


def test_q_is_benjamini_and_hochbergs():
    p = np.random.default_rng(0).random(30) ** 3

    q = q_of(np.r_[np.nan, p])

    assert np.isnan(q[0])
    assert q[1:] == pytest.approx(stats.false_discovery_control(p))


def test_the_join_is_spearmans_and_blind_to_each_folds_scale(cohort):
    scores, handcrafted = cohort[0][:, :4], cohort[1].round(1)
    fold = np.arange(40) % 2
    percentile = within_folds(scores, fold)
    r, p = by_pairs(stats.spearmanr, percentile, handcrafted)

    found = spearman(within_folds(scores * (1 + 9 * fold[:, None]) + 1e6 * fold[:, None], fold), handcrafted)

    assert found.r == pytest.approx(r)
    assert found.p == pytest.approx(p)
    assert found.r[1, 1] < -0.8
