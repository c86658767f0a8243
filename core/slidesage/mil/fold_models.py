"""Trained models: stored as safetensors, and applied to bags."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from slidesage.arrays import Floats
from slidesage.mil.abmil import Abmil, prognostic_score, survival_curve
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
from slidesage.mil.contributions import contributions, probability_gradient, risk_gradient
from slidesage.mil.predictions import Prediction
from slidesage.mil.text_only import Lens
from slidesage.outcomes.survival import Curve

_LENS = "lens."


@dataclass(frozen=True)
class FoldModel:
    weights: dict[str, Tensor]
    meaning: Meaning
    record: FoldRecord
    lens: Lens | None = None

    @cached_property
    def network(self) -> Abmil:
        hidden, dimensions = self.weights["V.weight"].shape
        network = Abmil(dimensions, hidden, len(self.weights["head.bias"]), gated="U.weight" in self.weights)
        network.load_state_dict(self.weights)
        return network

    @torch.no_grad()
    def predict(self, bag: Floats) -> Prediction:
        patches, of_classes = torch.from_numpy(self.lens(bag) if self.lens else bag), bool(self.meaning.classes)
        logits, attention = self.network(patches)
        shares = contributions(
            self.network.head(patches).numpy(),
            attention.numpy(),
            np.array(self.record.reference_logits),
            probability_gradient if of_classes else risk_gradient,
        )
        # The last bin has no end, so the curve stops at its start.
        curve = None if of_classes else Curve([0, *self.record.bin_edges], [1, *survival_curve(logits)[:-1].tolist()])
        return Prediction(_as_meant(logits, self.meaning.outputs), attention.numpy(), shares, curve)


@torch.no_grad()
def predict(network: nn.Module, outputs: Outputs, bag: Floats) -> Prediction:
    """With any network that gives logits and attention."""
    logits, attention = network(torch.from_numpy(bag))
    return Prediction(_as_meant(logits, outputs), attention.numpy())


def save_models(models: Sequence[FoldModel], folder: Path) -> None:
    lens = models[0].lens
    arrays = {name: array for name, array in vars(lens).items() if array is not None} if lens else {}
    of_lens = {_LENS + name: torch.tensor(array).contiguous() for name, array in arrays.items()}
    for number, model in enumerate(models):
        save_file(model.weights | of_lens, folder / fold_file(number))
    outputs, dimensions = max(model.weights["head.weight"].shape for model in models)
    records = [model.record for model in models]
    card = ModelCard(OURS, outputs, lens.dimensions if lens else dimensions, models[0].meaning, folds=records)
    (folder / CARD_FILE).write_bytes(card_json(card))


def load_models(folder: Path) -> list[FoldModel]:
    card, models = read_card(folder), []
    if card.meaning is None or not card.folds:
        raise ValueError("it has no trained folds")
    for number, record in enumerate(card.folds):
        weights = load_file(folder / fold_file(number))
        lens = {name.removeprefix(_LENS): weights.pop(name).numpy() for name in [*weights] if name.startswith(_LENS)}
        models.append(FoldModel(weights, card.meaning, record, Lens(**lens) if lens else None))
    return models


def _as_meant(logits: Tensor, outputs: Outputs) -> Floats:
    if outputs == "classes":
        prediction = (logits if len(logits) > 1 else torch.cat([torch.zeros(1), logits])).double().softmax(dim=0)
    elif outputs == "hazards":
        prediction = prognostic_score(logits)[None]
    else:
        prediction = logits if outputs == "survival" else -logits
    return prediction.double().numpy()
