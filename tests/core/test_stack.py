"""The wide model and its written-out gradient, against autograd on the plain model."""

from functools import partial

import numpy as np
import pytest
import torch

from benchmarks.plain_training import plain_sweep
from slidesage.mil import stack
from slidesage.mil.abmil import Abmil
from slidesage.mil.layout import parted
from slidesage.mil.objectives import fit_objective
from slidesage.mil.protocol import Setting, split
from slidesage.mil.stack import Bag, Scratch, Stack
from slidesage.mil.sweep import training_of
from slidesage.mil.trainees import Trainees
from slidesage.outcomes.survival import Survival
from slidesage.outcomes.targets import Labels

CPU, HIDDEN = torch.device("cpu"), (5, 8, 3)
SURVIVAL = Survival(np.arange(1.0, 21), np.arange(20) % 3 > 0)
LABELS = Labels(("a", "b", "c"), np.array([0, 1, 2] * 5 + [0] * 5))
FOLD = np.arange(20) % 5
BAGS = [np.random.default_rng(100 + n).normal(size=(1 + n, 6)).astype(np.float32) for n in range(20)]


@pytest.mark.parametrize("target", [SURVIVAL, LABELS], ids=["survival", "labels"])
@pytest.mark.parametrize("gated", [False, True])
@pytest.mark.parametrize(("precision", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.03)])
def test_each_models_gradient_is_that_of_autograd(target, gated, precision, tolerance, monkeypatch):
    monkeypatch.setattr(stack, "_MOST_KEPT", 20_000)  # Of the 1,100 patches' three blocks, some are computed twice.
    torch.manual_seed(0)
    objective = fit_objective(target, np.arange(20))
    models = [Abmil(6, hidden, len(objective.starting_logits), gated) for hidden in HIDDEN]
    wide = Stack([model.state_dict() for model in models], Scratch(CPU), precision)
    for patient, patches in ((3, 9), (10, 1100), (19, 16), (0, 1)):
        bag = 2 * torch.randn(patches, 6)
        wide.find_gradients(Bag.of(bag, precision), partial(objective.loss_gradient(CPU), patient))
        found = zip(models, wide.logits(Bag.of(bag, precision)), parted(wide.gradients, HIDDEN), strict=True)
        for model, logits, gradients in found:
            expected = model(bag)[0]
            assert (logits - expected).norm() <= tolerance * expected.norm()
            model.zero_grad()
            objective.loss(expected, patient).backward()
            for name, weight in model.named_parameters():
                assert (gradients[name] - weight.grad).norm() <= tolerance * weight.grad.norm(), name


@pytest.mark.parametrize(("target", "gated"), [(SURVIVAL, False), (LABELS, True)], ids=["survival", "gated labels"])
def test_a_sweep_gives_the_models_of_a_plain_loop_and_stopped_ones_leave_it(target, gated):
    settings = [Setting(0, 4, gated), Setting(1e-2, 6, gated), Setting(1e-2, 3, gated)]
    with training_of(BAGS, target, FOLD, settings) as training:
        while not training.finished and training.epoch < 11:
            for fold in (fold for fold in training.folds if fold.active):
                assert (0 in fold.active) == (training.epoch < 9)
                assert len(fold.logits(Bag.of(torch.ones(1, 6), torch.float32))) == len(fold.active)
            training.run_epoch()
    assert training.epoch == 11
    for fold, plain in zip(training.folds, plain_sweep(BAGS, target, FOLD, settings, epochs=11), strict=True):
        for ours, theirs in zip(fold.bests, plain, strict=True):
            assert (ours.epoch, ours.merit) == (theirs.epoch, pytest.approx(theirs.merit, abs=1e-4))
            torch.testing.assert_close(ours.weights, theirs.weights, atol=1e-4, rtol=0)


def test_an_epoch_reads_a_bag_once_to_train_and_once_to_validate():
    class Counted(list):
        def __getitem__(self, patient):
            read.append(patient)
            return super().__getitem__(patient)

    read = []
    with training_of(Counted(BAGS), SURVIVAL, FOLD, [Setting(1e-3, 4), Setting(2e-3, 4)]) as training:
        read.clear()
        training.run_epoch()
    assert sorted(read[:20]) == sorted(read[20:]) == list(range(20))


def test_a_sample_is_fresh_each_epoch_and_validation_sees_whole_bags(monkeypatch):
    trained, validated, logits = {}, set(), Trainees.logits
    monkeypatch.setattr(Trainees, "step", lambda _, patient, bag: trained.setdefault(patient, []).append(bag.patches))
    monkeypatch.setattr(Trainees, "logits", lambda fold, bag: validated.add(len(bag.patches)) or logits(fold, bag))
    with training_of(BAGS, SURVIVAL, FOLD, [Setting(1e-3, 4)], patches_per_step=8) as training:
        training.run_epoch()
        training.run_epoch()
    assert validated == set(range(1, 21))
    for patient, samples in trained.items():
        rows = set(map(tuple, samples[0].tolist()))
        assert len(rows) == min(8, 1 + patient)
        assert rows <= set(map(tuple, BAGS[patient].tolist()))
    assert not torch.equal(trained[19][0], trained[19][-1])


def test_a_step_keeps_to_its_device_and_reads_nothing_back():
    """The meta device has shapes and no values. It refuses tensors from elsewhere, and whatever would stall a GPU."""
    parts, meta = split(FOLD, 0), torch.device("meta")
    for target in (SURVIVAL, LABELS):
        objective = fit_objective(target, parts.train)
        fold = Trainees([Setting(1e-3, 4, True)], 6, objective, parts, 0, Scratch(meta), torch.bfloat16)
        fold.step(2, bag := Bag.of(torch.empty(20_000, 6, device=meta), torch.bfloat16))
        assert fold.logits(bag).shape == (1, len(objective.starting_logits))
