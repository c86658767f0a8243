"""Trained models: stored as safetensors, and applied to bags."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from slidesage.arrays import Floats
from slidesage.mil.abmil import Abmil, prognostic_score
from slidesage.mil.cards import (
    CARD_FILE,
    OURS,
    FoldRecord,
    Meaning,
    ModelCard,
    Outputs,
    card_json,
    fold_file,
    read_card,
)


@dataclass(frozen=True)
class FoldModel:
    weights: dict[str, Tensor]
    meaning: Meaning
    record: FoldRecord

    @cached_property
    def network(self) -> Abmil:
        hidden, dimensions = self.weights["V.weight"].shape
        network = Abmil(dimensions, hidden, len(self.weights["head.bias"]), gated="U.weight" in self.weights)
        network.load_state_dict(self.weights)
        return network

    def predict(self, bag: Floats) -> tuple[Floats, Floats]:
        return predict(self.network, self.meaning.outputs, bag)


@torch.no_grad()
def predict(network: nn.Module, outputs: Outputs, bag: Floats) -> tuple[Floats, Floats]:
    """The prognostic score [1] or the classes' probabilities, and attention [patches]."""
    logits, attention = network(torch.from_numpy(bag))
    if outputs == "classes":
        prediction = (logits if len(logits) > 1 else torch.cat([torch.zeros(1), logits])).double().softmax(dim=0)
    elif outputs == "hazards":
        prediction = prognostic_score(logits)[None]
    else:
        prediction = logits if outputs == "survival" else -logits
    return prediction.double().numpy(), attention.numpy()


def save_models(models: Sequence[FoldModel], folder: Path) -> None:
    for number, model in enumerate(models):
        save_file(model.weights, folder / fold_file(number))
    outputs, dimensions = max(model.weights["head.weight"].shape for model in models)
    card = ModelCard(OURS, outputs, dimensions, models[0].meaning, folds=[model.record for model in models])
    (folder / CARD_FILE).write_bytes(card_json(card))


def load_models(folder: Path) -> list[FoldModel]:
    card = read_card(folder)
    if card.meaning is None or not card.folds:
        raise ValueError("it has no trained folds")
    return [FoldModel(load_file(folder / fold_file(n)), card.meaning, record) for n, record in enumerate(card.folds)]
