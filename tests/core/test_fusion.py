from dataclasses import asdict

import numpy as np
import pytest
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from slidesage.errors import CohortError
from slidesage.morphometry.comparison import FUSION, FUSION_OF_ALL, HANDCRAFTED
from slidesage.morphometry.correlation import Cutoffs
from slidesage.morphometry.endpoints import endpoint_of
from slidesage.morphometry.fusion import Cases, compare, cross_validate, repeated_folds
from slidesage.morphometry.metrics import AUROC_INFLATION, CURVE_AT, fold_aurocs, interval, score
from slidesage.morphometry.probing import NEIGHBOURS, nearest_neighbours
from slidesage.outcomes.targets import Observed

LINEAR = "Logistic regression"


def two_signals(patients, shared):
    """The outcome needs both signals. `shared` is how much the embedding's signal is mixed with a measured trait."""
    random = np.random.default_rng(0)
    measured, learnt, trait = random.standard_normal((3, patients, 1))
    handcrafted = np.hstack([measured, measured, trait, trait]) + 0.2 * random.standard_normal((patients, 4))
    embedding = 0.2 * random.standard_normal((patients, 12))
    embedding[:, :6] += learnt + shared * trait
    return Cases({"Encoder": embedding}, handcrafted, (measured + learnt)[:, 0] > 0.3)


@pytest.mark.parametrize("spread", [1, 0])
def test_the_metrics_are_scikit_learns(spread):
    random = np.random.default_rng(0)
    positive = random.random(56) < 0.3
    probability = (0.3 + spread * (0.3 * positive + random.uniform(-0.3, 0.4, 56))).round(1)
    said = probability > 0.5
    weighted = metrics.precision_recall_fscore_support(positive, said, average="weighted", zero_division=0)

    found = score(positive, probability[None], np.zeros((1, 56), int))

    assert asdict(found.metrics) == pytest.approx(
        dict(zip(("precision", "recall", "f1"), weighted, strict=False))
        | {
            "accuracy": metrics.accuracy_score(positive, said),
            "balanced_accuracy": metrics.balanced_accuracy_score(positive, said),
            "mcc": metrics.matthews_corrcoef(positive, said),
            "specificity": metrics.recall_score(~positive, ~said),
            "sensitivity": metrics.recall_score(positive, said),
            "auroc": metrics.roc_auc_score(positive, probability),
            "auprc": metrics.average_precision_score(positive, probability),
        }
    )
    assert np.trapezoid(found.roc, CURVE_AT) == pytest.approx(found.metrics.auroc, abs=0.01)
    assert np.mean(found.precision_recall) == pytest.approx(found.metrics.auprc, abs=0.01)


def test_k_is_the_best_on_the_training_patients():
    cases = two_signals(40, 1)
    (training, new), positive = np.split(cases.handcrafted, [30]), cases.positive[:30]

    def merit(k):
        said = cross_val_predict(KNeighborsClassifier(k), training, positive, cv=LeaveOneOut())
        return metrics.balanced_accuracy_score(positive, said), k

    expected = KNeighborsClassifier(max(NEIGHBOURS, key=merit)).fit(training, positive).predict_proba(new)[:, 1]
    assert nearest_neighbours(training, positive, new) == pytest.approx(expected)


def test_selection_scaling_and_imputation_see_only_the_training_patients():
    cases = two_signals(40, 1)
    embedding, handcrafted, training = cases.embeddings["Encoder"], cases.handcrafted, np.arange(40) >= 10
    handcrafted[::3, 0] = np.nan
    # Among the held-out patients alone, a dimension of noise follows a feature closely.
    handcrafted[~training, 1] = embedding[~training, 11] = np.linspace(50, 90, 10)
    fused = np.hstack([embedding[:, :6], handcrafted])
    z = SimpleImputer().fit(fused[training]).transform(fused) - np.nanmean(fused[training], axis=0)
    z /= np.nanstd(fused[training], axis=0)
    expected = LogisticRegression().fit(z[training], cases.positive[training]).predict_proba(z[~training])[:, 1]

    found = cross_validate(cases, training[None].astype(int), Cutoffs())

    assert found.probabilities[FUSION, LINEAR][0, ~training] == pytest.approx(expected, abs=1e-4)


def test_fusion_beats_both_where_their_signals_differ():
    found = compare(two_signals(90, shared=1), Cutoffs())

    auroc = {probe.features: probe.auroc.mean for probe in found.probes if probe.classifier == LINEAR}
    assert auroc[FUSION] > 0.95 > 0.9 > max(auroc["Encoder"], auroc[HANDCRAFTED])
    assert found.verdict == "Fusion predicts better than each of its parts."
    assert found.kept["Encoder"] == pytest.approx(6)


def test_a_signal_that_morphometry_does_not_share_needs_all_dimensions():
    found = compare(two_signals(90, shared=0), Cutoffs())

    assert (found.helps(FUSION), found.helps(FUSION_OF_ALL), found.kept) == (False, True, {"Encoder": 0})
    assert found.fusion_helps


def test_fusion_is_not_said_to_help_where_one_part_knows_it_all():
    cases = two_signals(40, shared=1)

    found = compare(Cases(cases.embeddings, cases.handcrafted, cases.handcrafted[:, 0] > 0), Cutoffs())

    assert found.verdict == "Fusion is not shown to predict better than 'Handcrafted features'."


def test_shuffled_labels_give_chance_also_among_1536_random_columns():
    random, aurocs = np.random.default_rng(0), []
    for seed in range(30):
        positive = random.permutation(np.arange(54) < 27)
        cases = Cases({"Noise": random.standard_normal((54, 1536))}, random.standard_normal((54, 20)), positive)
        folds = repeated_folds(positive, seed, repeats=1)
        found = cross_validate(cases, folds, Cutoffs()).probabilities
        aurocs.append([fold_aurocs(positive, values, folds).mean() for values in found.values()])

    assert np.mean(aurocs, axis=0) == pytest.approx([0.5] * 8, abs=0.05)


def test_intervals_seldom_lie_above_chance_on_noise():
    """The difference of the two kinds' means stands in for logistic regression, which would take a minute."""
    random, above = np.random.default_rng(0), 0
    positive = np.arange(55) < 25
    folds = repeated_folds(positive)
    held_out = (folds[:, None] == np.arange(5)[:, None]).reshape(50, 55)
    weights = ~held_out * np.where(positive, 1 / 20, -1 / 24)
    for values in random.standard_normal((1000, 55, 30)):
        scores = (weights @ values @ values.T)[held_out].reshape(50, 11)
        above += interval((scores[:, :5, None] > scores[:, None, 5:]).mean(axis=(1, 2)), AUROC_INFLATION).low > 0.5

    assert 10 <= above <= 35


def test_those_censored_before_the_horizon_are_left_out():
    observed = [Observed(*pair) for pair in [(5, True), (24, True), (25, True), (23, False), (24, False), (60, False)]]

    endpoint = endpoint_of(observed, 24, [], "months")

    assert (endpoint.title, endpoint.positive) == ("Event within 24 months", [True, True, False, None, False, False])
    with pytest.raises(CohortError, match="holds for 2 patients, and does not for 3"):
        endpoint.require_enough()
    with pytest.raises(CohortError, match="by what time"):
        endpoint_of(observed, None, [])


def test_labels_are_divided_as_asked():
    observed = [Observed(label=label) for label in "1435"]

    assert endpoint_of(observed, None, ["5", "4.0"]).positive == [False, True, False, True]
    assert endpoint_of(observed[:2], None, []).title == "Label 4"
    for labels, message in (([], "Say which of the labels"), (["6"], "No patient has the label '6'")):
        with pytest.raises(CohortError, match=message):
            endpoint_of(observed, None, labels)


@pytest.mark.parametrize("pair", ["ESKD,non-ESKD", "Yes,no", "case,control", "high,low", "1,0", "10,9", "+,-", "b,a"])
def test_of_two_labels_the_plain_yes_is_predicted(pair):
    assert endpoint_of([Observed(label=label) for label in pair.split(",")], None, []).positive == [True, False]
