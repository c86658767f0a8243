import numpy as np
import pytest
from scipy import stats

from slidesage.errors import CohortError
from slidesage.mil.protocol import assign_folds
from slidesage.outcomes.classification import agreement, auroc_performance
from slidesage.outcomes.targets import Labels


@pytest.mark.parametrize("classes", [2, 3])
def test_auroc_is_mann_and_whitneys_for_each_class_against_the_rest(classes):
    random = np.random.default_rng(0)
    labels, fold = Labels(tuple("abc"[:classes]), random.integers(classes, size=90)), np.arange(90) % 5
    probabilities = random.dirichlet(np.ones(classes), 90).round(1)

    def area(members, one):
        inside, outside = (probabilities[members & side, one] for side in (labels.index == one, labels.index != one))
        return stats.mannwhitneyu(inside, outside).statistic / len(inside) / len(outside)

    expected = [np.mean([area(fold == number, one) for one in range(classes)]) for number in range(5)]
    assert auroc_performance(labels, probabilities, fold).folds == pytest.approx(expected)


def test_one_model_is_tested_against_chance_as_mann_and_whitney_would():
    random = np.random.default_rng(1)
    index = random.integers(2, size=80)
    positive = stats.norm.cdf(random.normal(0.4 * index))
    performance = auroc_performance(Labels(("a", "b"), index), np.stack([1 - positive, positive], 1), np.zeros(80, int))
    theirs = stats.mannwhitneyu(positive[index == 1], positive[index == 0], alternative="greater", use_continuity=False)
    assert stats.norm.isf(performance.p) == pytest.approx(stats.norm.isf(theirs.pvalue), rel=0.04)


def test_balanced_accuracy_counts_each_class_the_same():
    found = agreement(Labels(("a", "b"), np.array([0, 0, 0, 1])), np.array([[0.9, 0.1]] * 4))
    assert (found.accuracy, found.balanced_accuracy, found.confusion) == (0.75, 0.5, [[3, 0], [1, 0]])


def test_every_fold_has_every_class_and_a_rare_class_is_named():
    index = np.repeat([0, 1, 2], [31, 5, 7])
    fold = assign_folds(Labels(("a", "b", "c"), index), 0)
    assert all(set(index[fold == number]) == {0, 1, 2} for number in range(5))
    with pytest.raises(CohortError, match="fewer with 'b'"):
        assign_folds(Labels(("a", "b"), np.repeat([0, 1], [30, 4])), 0)
