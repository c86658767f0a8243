"""One fold's models in training, a model for each setting. They take each step together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor

from slidesage.mil.abmil import Abmil
from slidesage.mil.layout import Weights, joined, models_in, parted
from slidesage.mil.objectives import Objective
from slidesage.mil.protocol import MOST_EPOCHS, PATIENCE, Setting, Split
from slidesage.mil.stack import Bag, Scratch, Stack

_ADAM: dict[str, Any] = {
    "beta1": 0.9,
    "beta2": 0.999,
    "eps": 1e-8,
    "weight_decay": 0.0,
    "amsgrad": False,
    "maximize": False,
}
"""torch's defaults."""


@dataclass(frozen=True)
class Best:
    """A model at its best epoch on the validation patients. Epochs count from one: the untrained model is constant."""

    epoch: int
    merit: float
    weights: Weights


def starting_model(setting: Setting, dimensions: int, objective: Objective, seed: int) -> Abmil:
    model = Abmil(dimensions, setting.hidden, len(objective.starting_logits), setting.gated)
    model.start_at(objective.starting_logits, torch.Generator().manual_seed(seed))
    return model


class Trainees:
    """A model that has not improved for `PATIENCE` epochs leaves the stack, and costs nothing from then on."""

    def __init__(
        self,
        settings: Sequence[Setting],
        dimensions: int,
        objective: Objective,
        split: Split,
        seed: int,
        scratch: Scratch,
        precision: torch.dtype,
    ) -> None:
        if len({setting.gated for setting in settings}) > 1:
            raise ValueError("the settings of one sweep must be all gated, or none")
        self.split, self.bests = split, [Best(0, -np.inf, {})] * len(settings)
        self._settings, self.objective, self._scratch, self._precision = settings, objective, scratch, precision
        self._loss_gradient = objective.loss_gradient(scratch.device)
        self._steps = torch.zeros((), device=scratch.device)
        models = [starting_model(setting, dimensions, objective, seed).state_dict() for setting in settings]
        zeros = [{name: torch.zeros_like(one) for name, one in model.items()} for model in models]
        self._take_up({number: [model, zeros[number], zeros[number]] for number, model in enumerate(models)})

    def step(self, patient: int, bag: Bag) -> None:
        self._stack.find_gradients(bag, partial(self._loss_gradient, patient))
        self._steps += 1
        # The kernel behind Adam(fused=True). The optimiser around it takes longer than a small bag's whole step.
        for rate, tensors in self._by_rate:
            torch._fused_adam_(*tensors, lr=rate, **_ADAM)
        self._stack.weights_changed()

    def logits(self, bag: Bag) -> Tensor:
        """[active models, outputs]."""
        return self._stack.logits(bag)

    def end_epoch(self, epoch: int, logits: Tensor) -> None:
        """`logits` is [active models, validation patients, outputs]."""
        models = self._models()
        for (number, (weights, *_)), its_logits in zip(models.items(), logits.cpu(), strict=True):
            if (merit := self.objective.merit(its_logits, self.split.validation)) > self.bests[number].merit:
                self.bests[number] = Best(epoch, merit, _copied(weights))
        going_on = [number for number in models if epoch < min(MOST_EPOCHS, self.bests[number].epoch + PATIENCE)]
        if going_on != self.active:
            self._take_up({number: models[number] for number in going_on})

    def state(self) -> dict[str, Any]:
        return {"models": self._models(), "steps": self._steps, "bests": [vars(best) for best in self.bests]}

    def restore(self, state: dict[str, Any]) -> None:
        self.bests = [Best(**best) for best in state["bests"]]
        self._steps.copy_(state["steps"])
        self._take_up(state["models"])

    def _models(self) -> dict[int, list[Weights]]:
        """Each active model's weights and Adam's two moments, by the number of its setting."""
        if not self.active:
            return {}
        each = zip(*(parted(wide, self._hidden) for wide in (self._stack.weights, *self._moments)), strict=True)
        return {number: list(parts) for number, parts in zip(self.active, each, strict=True)}

    def _take_up(self, models: dict[int, list[Weights]]) -> None:
        self.active = list(models)
        if not models:
            return
        weights, *moments = zip(*models.values(), strict=True)
        self._hidden = [self._settings[number].hidden for number in models]
        self._stack = Stack(weights, self._scratch, self._precision)
        self._moments = [{name: one.to(self._steps.device) for name, one in joined(m).items()} for m in moments]
        self._by_rate: list[tuple[float, Any]] = []
        first, wide = 0, (self._stack.weights, self._stack.gradients, *self._moments)
        for rate, alike in groupby(self._settings[number].learning_rate for number in models):
            end = first + len(list(alike))
            tensors = [list(models_in(one, self._hidden, first, end).values()) for one in wide]
            self._by_rate.append((rate, (*tensors, [], [self._steps] * len(tensors[0]))))
            first = end


def _copied(weights: Weights) -> Weights:
    return {name: one.to("cpu", copy=True).contiguous() for name, one in weights.items()}
