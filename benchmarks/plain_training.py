"""The baseline for training: one model and one bag at a time, with autograd and torch's fastest Adam, in float32."""

from collections.abc import Sequence

import numpy as np
import torch

from slidesage.arrays import Floats, Integers
from slidesage.mil.objectives import fit_objective
from slidesage.mil.protocol import FOLDS, MOST_EPOCHS, PATIENCE, Setting, split
from slidesage.mil.trainees import Best, starting_model
from slidesage.mil.training import epoch_order
from slidesage.outcomes.targets import Target


def plain_sweep(
    bags: Sequence[Floats],
    target: Target,
    fold: Integers,
    settings: Sequence[Setting],
    seed: int = 0,
    epochs: int = MOST_EPOCHS,
    device: str | torch.device = "cpu",
) -> list[list[Best]]:
    """By fold and setting. The start and the order of the bags are those of `sweep`, so the models should be too."""
    on_device = [torch.from_numpy(bag).to(device) for bag in bags]

    def train(number: int, setting: Setting) -> Best:
        parts, best = split(fold, number), Best(0, -np.inf, {})
        objective = fit_objective(target, parts.train)
        model = starting_model(setting, bags[0].shape[1], objective, seed * FOLDS + number).to(device)
        optimiser = torch.optim.Adam(model.parameters(), setting.learning_rate, fused=True)
        for epoch in range(epochs):
            order = epoch_order(len(bags), seed, epoch)
            for patient in order[np.isin(order, parts.train)].tolist():
                objective.loss(model(on_device[patient])[0], patient).backward()
                optimiser.step()
                optimiser.zero_grad()
            with torch.no_grad():
                logits = torch.stack([model(on_device[patient])[0] for patient in parts.validation])
            if (merit := objective.merit(logits.cpu(), parts.validation)) > best.merit:
                best = Best(epoch + 1, merit, {n: one.to("cpu", copy=True) for n, one in model.state_dict().items()})
            if epoch + 1 >= best.epoch + PATIENCE:
                break
        return best

    return [[train(number, setting) for setting in settings] for number in range(FOLDS)]
