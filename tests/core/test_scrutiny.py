"""What lies behind a profile, on cohorts whose answer is known."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.false_alarms import WEAK_EFFECT, simulated, with_sites_apart
from slidesage.concepts.agreement import patch_agreement
from slidesage.concepts.attended import attend, joined
from slidesage.concepts.evidence import examine
from slidesage.concepts.ranking import Ranking
from slidesage.concepts.structure import Ridge, concept_structure
from slidesage.outcomes.factors import Measure, grouping, site_column, with_site
from slidesage.scrutiny.shortcuts import shortcuts
from slidesage.slides.patches import PatchGrid

FOLD = np.arange(300) % 5


def test_random_outcomes_seldom_fire_and_a_weak_effect_mostly_does():
    """The quick version of the benchmark."""
    noise, weak = [simulated(seed) for seed in range(100)], [simulated(seed, WEAK_EFFECT) for seed in range(25)]
    assert 1 <= sum(one.better_than_chance for one in noise) <= 8
    assert sum(one.some_outcome_q for one in noise) <= 8
    assert sum(one.better_than_chance for one in weak) >= 15
    assert sum(map(with_sites_apart, range(15))) <= 2


def test_near_duplicates_have_no_part_of_their_own_but_have_one_together():
    a, b, idle, blur, noise = np.random.default_rng(0).normal(size=(5, 300))
    scores = np.column_stack([a, b, a + blur / 20, idle])
    found = concept_structure(["a", "b", "twin", "idle"], scores, (a + b + noise) * (1 + FOLD), FOLD)
    groups = {tuple(sorted(group.concepts)): group for group in found.groups}
    assert found.explained == pytest.approx(2 / 3, abs=0.06)
    assert [groups[key].together for key in [("a", "twin"), ("b",), ("idle",)]] == pytest.approx(
        [1 / 3, 1 / 3, 0], abs=0.07
    )
    assert max(groups["a", "twin"].own) < 0.02
    theirs = np.mean([stats.spearmanr(a[k == FOLD], b[k == FOLD]).statistic for k in range(5)])
    assert found.correlation[found.concepts.index("a")][found.concepts.index("b")] == pytest.approx(theirs)


@pytest.mark.parametrize("fold", [FOLD[:60], np.zeros(60, int)], ids=["five folds", "a frozen model"])
def test_many_concepts_do_not_explain_noise(fold):
    random = np.random.default_rng(0)
    assert Ridge(random.normal(size=(60, 40)), random.normal(size=60), fold).explained() < 0.05


def test_attention_sharpens_only_the_concept_that_it_picks_out():
    """One patch in ten carries the first concept and drives the prediction. The second is the same all over."""
    random = np.random.default_rng(0)
    first, second = random.normal(size=(2, 300))
    bags = random.normal(size=(300, 10, 40))
    bags[:, 0, 0], bags[:, :, 1] = first, second[:, None]
    attended = joined([attend(patient, bag, np.eye(10)[0]) for patient, bag in enumerate(bags)])
    (picked, even), mean = examine(["a", "b"], np.eye(2, 40), attended, Ranking(first - second, FOLD), None)
    theirs = np.mean(
        [stats.spearmanr(attended.uniform[k == FOLD, 0], (first - second)[k == FOLD])[0] for k in range(5)]
    )
    assert picked.uniform.value == pytest.approx(theirs)
    assert (picked.sharpening.ci_low > 0.2, even.sharpening.ci_low < 0 < even.sharpening.ci_high) == (True, True)
    assert mean.value == pytest.approx((picked.sharpening.value + even.sharpening.value) / 2)
    assert (picked.folds_agreeing, even.folds_agreeing) == (5, 5)


def test_a_shortcut_is_tested_as_kruskal_and_wallis_would_and_an_idle_factor_is_not_flagged():
    random = np.random.default_rng(0)
    site, area = random.integers(4, size=300), random.normal(size=300)
    prediction, sites = site / 3 + random.normal(size=300), grouping("site", site.astype(str).tolist())
    (alone,) = shortcuts([sites, grouping("scanner", ["one"] * 300)], prediction, None)
    assert alone.p == pytest.approx(stats.kruskal(*(prediction[site == k] for k in range(4))).pvalue)
    assert [one.flagged for one in shortcuts([sites, Measure("area", area)], prediction, None)] == [True, False]
    assert [one.flagged for one in shortcuts([sites, Measure("area", area)], area, None)] == [False, True]


def test_the_site_is_found_in_a_column_or_in_a_tcga_barcode():
    assert site_column(["tumor site", "Centre"]) == "Centre"
    fields = with_site("TCGA-b0-4697", {"tumor site": "left"})
    assert fields[site_column(fields)] == "B0"


def test_patches_of_two_sizes_are_compared_where_they_overlap():
    def grid(side_px):
        return PatchGrid(np.indices((1200 // side_px,) * 2).reshape(2, -1).T * side_px, side_px)

    coarse, fine = grid(300), grid(100)
    scores = np.random.default_rng(0).normal(size=(len(fine), 1))
    means = scores.reshape(4, 3, 4, 3).mean(axis=(1, 3)).reshape(-1, 1)
    assert patch_agreement(np.hstack([scores, scores]), fine, np.hstack([means, -means]), coarse) == pytest.approx(
        [1, -1]
    )
