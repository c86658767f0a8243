"""Trained models: stored as safetensors with JSON, and applied to bags."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from slidesage.arrays import Floats
from slidesage.mil.abmil import Abmil, prognostic_score


@dataclass(frozen=True)
class FoldModel:
    weights: dict[str, torch.Tensor]
    bin_edges: list[float]
    epoch: int

    @cached_property
    def network(self) -> Abmil:
        hidden, dimensions = self.weights["V.weight"].shape
        network = Abmil(dimensions, hidden, len(self.bin_edges) + 1)
        network.load_state_dict(self.weights)
        return network

    @torch.no_grad()
    def predict(self, bag: Floats) -> tuple[float, Floats]:
        """The prognostic score, and attention [patches]."""
        logits, attention = self.network(torch.from_numpy(bag))
        return float(prognostic_score(logits)), attention.numpy()


def save_models(models: Sequence[FoldModel], folder: Path) -> None:
    for number, model in enumerate(models):
        save_file(model.weights, folder / f"fold-{number}.safetensors")
    described = [{"bin_edges": model.bin_edges, "epoch": model.epoch} for model in models]
    (folder / "folds.json").write_text(json.dumps(described))


def load_models(folder: Path) -> list[FoldModel]:
    described = json.loads((folder / "folds.json").read_text())
    return [FoldModel(load_file(folder / f"fold-{number}.safetensors"), **one) for number, one in enumerate(described)]
