import math
import threading
from functools import partial

import numpy as np
import pytest
import torch

from slidesage.arrays import unit
from slidesage.concepts.attended import attend
from slidesage.errors import CohortError
from slidesage.mil import feed
from slidesage.mil.abmil import Abmil, prognostic_score, survival_loss
from slidesage.mil.fold_models import load_models, save_models
from slidesage.mil.objectives import fit_objective
from slidesage.mil.predictions import predict_by_fold
from slidesage.mil.protocol import Setting, assign_folds, bin_edges, shuffled_within, split
from slidesage.mil.stack import Stack
from slidesage.mil.sweep import Checkpoints, sweep
from slidesage.outcomes.concordance import survival_performance
from slidesage.outcomes.survival import Survival
from slidesage.outcomes.targets import Labels

SMALL = (Setting(2e-3, 8),)


def cohort(patients=40, signal=1.0, seed=0):
    random = np.random.default_rng(seed)
    bags = [random.normal(size=(random.integers(3, 9), 6)).astype(np.float32) for _ in range(patients)]
    time = random.exponential(np.exp([-4 * signal * bag[:, 0].mean() for bag in bags]))
    survival = Survival(time, random.random(patients) < 0.75)
    return bags, survival, assign_folds(survival, seed)


def same(one, other):
    return one.record == other.record and all(torch.equal(one.weights[n], other.weights[n]) for n in one.weights)


@pytest.mark.parametrize("event", [True, False])
def test_the_loss_of_the_worked_example(event):
    assert survival_loss(torch.zeros(4), 1, event).item() == pytest.approx(2 * math.log(2))
    assert prognostic_score(torch.zeros(4)).item() == 0.9375


@pytest.mark.parametrize("time_bin", range(4))
def test_the_loss_is_the_likelihood_written_out(time_bin):
    logits = [0.3, -1.2, 2.0, -0.4]
    hazard = [1 / (1 + math.exp(-logit)) for logit in logits]
    alive_before = math.prod(1 - h for h in hazard[:time_bin])
    for event, likelihood in ((True, hazard[time_bin]), (False, 1 - hazard[time_bin])):
        loss = survival_loss(torch.tensor(logits), time_bin, event)
        assert loss.item() == pytest.approx(-math.log(alive_before * likelihood), rel=1e-6)


def test_the_model_is_equation_1():
    model, bag = Abmil(6, 5, 4), np.random.default_rng(0).normal(size=(7, 6)).astype(np.float32)
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    raw = np.exp([weights["w.weight"][0] @ np.tanh(weights["V.weight"] @ patch) for patch in bag])
    logits, attention = model(torch.from_numpy(bag))
    assert attention.tolist() == pytest.approx(raw / raw.sum(), abs=1e-6)
    assert logits.tolist() == pytest.approx(
        weights["head.weight"] @ (raw / raw.sum() @ bag) + weights["head.bias"], abs=1e-6
    )


def test_training_starts_at_the_baseline_hazard():
    survival = Survival(np.array([1.0, 2, 3, 4, 5, 9]), np.array([True] * 5 + [False]))
    objective, model = fit_objective(survival, np.arange(6)), Abmil(3, 4, 4)
    model.start_at(objective.starting_logits, torch.Generator())
    logits, attention = model(torch.randn(5, 3))
    assert logits.sigmoid().tolist() == pytest.approx([1.5 / 7, 1.5 / 6, 1.5 / 5, 2.5 / 4])
    assert attention.tolist() == pytest.approx([0.2] * 5)


def test_equal_bin_edges_are_merged():
    assert bin_edges(Survival(np.array([5.0] * 9 + [8, 99]), np.array([True] * 10 + [False]))).tolist() == [5]


def test_folds_share_out_patients_and_events_evenly():
    _, survival, fold = cohort(103)
    assert np.ptp(np.bincount(fold)) <= 1
    assert np.ptp(np.bincount(fold[survival.event])) <= 1
    for number in range(5):
        parts = split(fold, number)
        assert sorted([*parts.train, *parts.validation, *parts.test]) == list(range(103))
        assert [len(set(fold[part])) for part in (parts.train, parts.validation, parts.test)] == [3, 1, 1]


def test_a_cohort_that_cannot_be_scored_is_refused():
    with pytest.raises(CohortError, match="at least 10 events, and there are 9 among 30"):
        assign_folds(Survival(np.arange(30.0), np.arange(30) < 9), 0)
    with pytest.raises(CohortError, match="no patient is known to have outlived another"):
        assign_folds(Survival(np.ones(30), np.ones(30, bool)), 0)


def test_a_folds_model_knows_nothing_of_its_test_patients():
    bags, survival, fold = cohort()
    tested = fold == 2
    changed = Survival(np.where(tested, 1 / survival.time, survival.time), survival.event | tested)
    other_bags = [-bag if is_tested else bag for bag, is_tested in zip(bags, tested, strict=True)]
    before, after = (sweep(*given, fold, SMALL).models for given in ((bags, survival), (other_bags, changed)))
    assert same(before[2], after[2])
    assert not same(before[0], after[0])


def test_one_seed_gives_one_result():
    bags, survival, fold = cohort()
    first, again, other = (sweep(bags, survival, fold, SMALL, seed=seed).models for seed in (0, 0, 1))
    assert all(map(same, first, again))
    assert not any(map(same, first, other))


def test_folds_that_train_side_by_side_give_the_same_bits(monkeypatch):
    in_turn, threads, usual = sweep(*cohort(), SMALL), set(), torch.get_num_threads()
    monkeypatch.setattr("slidesage.mil.sweep._WORTH_THREADS", 0)
    monkeypatch.setattr(Stack, "weights_changed", lambda _: threads.add(threading.current_thread()))
    torch.set_num_threads(3)
    try:
        assert all(map(same, sweep(*cohort(), SMALL).models, in_turn.models))
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(usual)
    assert len(threads) > 1


def test_one_setting_is_chosen_on_validation_and_trains_as_it_would_alone():
    bags, survival, fold = cohort()
    swept = sweep(bags, survival, fold, (Setting(0, 4), *SMALL))
    assert (swept.setting, swept.validation[Setting(0, 4)]) == (SMALL[0], 0.5)
    for beside, alone in zip(swept.models, sweep(bags, survival, fold, SMALL).models, strict=True):
        torch.testing.assert_close(beside.weights, alone.weights, atol=1e-4, rtol=0)
    assert min(model.record.epoch for model in swept.models) >= 1


@pytest.mark.parametrize("options", [{}, {"precision": torch.bfloat16, "patches_per_step": 4}], ids=["plain", "fast"])
def test_an_interrupted_sweep_resumes_within_its_epoch_and_gives_the_same_models(options, tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "_RUN_BYTES", 1500)
    bags, survival, fold = cohort()
    train, seen = partial(sweep, bags, survival, fold, (Setting(0, 4), *SMALL), **options), []

    def interrupt(done):
        seen.append(done)
        if done > 0.64:  # Half of the models have stopped by then.
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(checkpoints=Checkpoints(tmp_path, every_s=0), progress=interrupt)
    again = []
    resumed = train(checkpoints=Checkpoints(tmp_path), progress=again.append)
    assert again[0] == seen[-1]
    assert all(map(same, resumed.models, train().models))


@pytest.mark.parametrize(("signal", "low", "high"), [(1, 0.6, 1), (0, 0.4, 0.6)])
def test_held_out_predictions_find_a_signal_only_where_there_is_one(signal, low, high, tmp_path):
    bags, survival, fold = cohort(100, signal)
    save_models(sweep(bags, survival, fold, SMALL).models, tmp_path)
    predicted = predict_by_fold([model.predict for model in load_models(tmp_path)], fold, bags)
    performance = survival_performance(survival, predicted.outputs[:, 0], fold)
    assert low < performance.mean < high
    assert performance.better_than_chance == bool(signal)


@pytest.mark.parametrize("of_classes", [False, True])
def test_patches_add_up_to_the_prediction_less_that_of_the_mean_training_patch(of_classes):
    bags, survival, fold = cohort()
    target = Labels(("a", "b", "c"), np.argsort(np.argsort(survival.time)) % 3) if of_classes else survival
    model = sweep(bags, target, fold, SMALL).models[0]
    reference = model.predict(np.mean([bags[patient].mean(axis=0) for patient in split(fold, 0).train], axis=0)[None])
    assert reference.contributions == pytest.approx(0, abs=1e-6)
    for bag in (bags[0], 40 * bags[1]):
        found = model.predict(bag)
        change = (found.outputs - reference.outputs) * (1 if of_classes else -1)
        assert abs(change).max() > 1e-3
        assert found.contributions.sum(axis=0) == pytest.approx(change, abs=1e-5)


def test_the_sign_of_a_patch_is_the_way_that_it_moves_the_risk():
    bags, survival, fold = cohort()
    model = sweep(bags, survival, fold, SMALL).models[0]
    shares = model.predict(bags[0]).contributions[:, 0]
    raising, lowering = (model.predict(bags[0][[row]]).outputs[0] for row in (shares.argmax(), shares.argmin()))
    assert raising < model.predict(bags[0]).outputs[0] < lowering


def test_whole_sites_go_to_a_fold_and_keep_their_outcomes_when_shuffled():
    _, survival, _ = cohort(200)
    sites = np.random.default_rng(0).integers(17, size=200).astype(str)
    fold, donor = assign_folds(survival, 0, sites.tolist()), shuffled_within(sites.tolist(), 0)
    assert all(len(set(fold[sites == site])) == 1 for site in sites)
    assert np.ptp(np.bincount(fold, survival.event)) < survival.event.sum() / 10
    assert ((sites[donor] == sites).all(), (donor != np.arange(200)).mean() > 0.8) == (True, True)
    with pytest.raises(CohortError, match="takes 5 sites, one for each fold, and there are 2"):
        assign_folds(survival, 0, ["a", "b"] * 100)


def test_the_stored_vector_gives_the_papers_concept_score():
    random = np.random.default_rng(0)
    features, attention, concept = random.normal(size=(30, 6)), random.dirichlet(np.ones(30)), random.normal(size=6)
    cosines = features @ concept / np.linalg.norm(features, axis=1) / np.linalg.norm(concept)
    attended = attend(0, features, attention)
    assert attended.concept_scores(unit(concept)[None])[0, 0] == pytest.approx(attention @ cosines)
    top_tenth = np.argsort(attention)[-3:]
    assert attended.top.best(unit(concept), 5, np.ones(3, bool))[0][:2] == (0, top_tenth[cosines[top_tenth].argmax()])


def test_one_censored_patient_alone_gives_a_finite_loss_that_lowers_their_hazard():
    for logit in (-30.0, 0.0, 30.0):
        logits = torch.full((4,), logit, requires_grad=True)
        (loss := survival_loss(logits, 2, False)).backward()
        assert loss.item() == pytest.approx(3 * np.logaddexp(0, logit), abs=1e-5)
        assert (logits.grad > 0).tolist() == [True, True, True, False]


def test_held_out_times_move_no_bin_edge():
    _, survival, fold = cohort()
    train = split(fold, 0).train
    later = Survival(np.where(np.isin(np.arange(40), train), 1, 100) * survival.time, survival.event)
    quartiles = np.quantile(survival.time[train][survival.event[train]], [0.25, 0.5, 0.75])
    assert fit_objective(later, train).bin_edges[:3] == pytest.approx(quartiles)
