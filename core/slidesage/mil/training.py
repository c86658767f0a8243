"""One fold's models, a model for each setting, trained side by side so that each bag is read once for all."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from slidesage.mil.abmil import Abmil
from slidesage.mil.bags import Bags
from slidesage.mil.objectives import Objective
from slidesage.mil.protocol import MOST_EPOCHS, PATIENCE, Setting, Split
from slidesage.progress import Progress


@dataclass(frozen=True)
class Best:
    """A model at its best epoch on the validation patients. Epochs count from one: the untrained model is constant."""

    epoch: int
    merit: float
    weights: dict[str, Tensor]


class Trainee:
    """A model in training, which stops once it has not improved for `PATIENCE` epochs."""

    def __init__(self, setting: Setting, dimensions: int, start: Tensor, seed: int, device: torch.device) -> None:
        self.model = Abmil(dimensions, setting.hidden, len(start), setting.gated)
        self.model.start_at(start, torch.Generator().manual_seed(seed))
        self.optimiser = torch.optim.Adam(self.model.to(device).parameters(), setting.learning_rate, fused=True)
        self.epochs = 0
        self.best = Best(0, -np.inf, {})

    @property
    def stopped(self) -> bool:
        return self.epochs >= min(MOST_EPOCHS, self.best.epoch + PATIENCE)

    def step(self, loss: Tensor) -> None:
        loss.backward()
        self.optimiser.step()
        self.optimiser.zero_grad()

    def end_epoch(self, merit: float) -> None:
        self.epochs += 1
        if merit > self.best.merit:
            weights = {name: tensor.to("cpu", copy=True) for name, tensor in self.model.state_dict().items()}
            self.best = Best(self.epochs, merit, weights)

    def state(self) -> dict[str, Any]:
        model, optimiser = self.model.state_dict(), self.optimiser.state_dict()
        return {"model": model, "optimiser": optimiser, "epochs": self.epochs, "best": asdict(self.best)}

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        self.optimiser.load_state_dict(state["optimiser"])
        self.epochs, self.best = state["epochs"], Best(**state["best"])


def train_side_by_side(
    trainees: Sequence[Trainee],
    bags: Bags,
    objective: Objective,
    split: Split,
    seed: int,
    device: torch.device,
    progress: Progress,
    after_epoch: Callable[[], None],
) -> None:
    """Go on from wherever the trainees are until all have stopped. The test patients are never looked at."""
    while active := [trainee for trainee in trainees if not trainee.stopped]:
        epoch = active[0].epochs
        order = np.random.default_rng([seed, epoch]).permutation(split.train).tolist()
        for seen, patient in enumerate(order):
            progress(1 - len(active) / len(trainees) * (1 - (epoch + seen / len(order)) / MOST_EPOCHS))
            bag = torch.from_numpy(bags[patient]).to(device)
            for trainee in active:
                trainee.step(objective.loss(trainee.model(bag)[0], patient))

        with torch.no_grad():
            held_out = (torch.from_numpy(bags[patient]).to(device) for patient in split.validation.tolist())
            logits = torch.stack(
                [torch.stack([trainee.model(bag)[0] for trainee in active]) for bag in held_out], dim=1
            )
        for trainee, its_logits in zip(active, logits, strict=True):
            trainee.end_epoch(objective.merit(its_logits, split.validation))
        after_epoch()
