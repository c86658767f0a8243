"""Every setting on every fold, and the choice of one setting for all folds."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from slidesage.arrays import Integers
from slidesage.devices import threads_for
from slidesage.files import written_whole
from slidesage.mil.bags import Bags
from slidesage.mil.cards import FoldRecord
from slidesage.mil.fold_models import FoldModel
from slidesage.mil.objectives import Objective, fit_objective
from slidesage.mil.protocol import FOLDS, GRID, Setting, split
from slidesage.mil.training import Best, Trainee, train_side_by_side
from slidesage.outcomes.targets import Target
from slidesage.progress import Progress, part_of, unwatched

_CPU = torch.device("cpu")


@dataclass(frozen=True)
class Sweep:
    setting: Setting
    models: list[FoldModel]
    """The chosen setting's model for each test fold."""
    validation: dict[Setting, float]
    """The mean merit on the validation folds, by which the setting was chosen."""


class Checkpoints:
    """A sweep's state in a folder: each finished fold's best models, and the unfinished fold's trainees."""

    def __init__(self, folder: Path, every_s: float = 10) -> None:
        self._folder, self._every_s, self._saved_at = folder, every_s, time.monotonic()

    def load(self, name: str) -> list[dict[str, Any]]:
        path = self._folder / name
        return torch.load(path, map_location="cpu", weights_only=True) if path.exists() else []

    def save(self, name: str, states: list[dict[str, Any]]) -> None:
        with written_whole(self._folder / name) as temporary:
            torch.save(states, temporary)
        self._saved_at = time.monotonic()

    @property
    def due(self) -> bool:
        return time.monotonic() - self._saved_at >= self._every_s


def sweep(
    bags: Bags,
    target: Target,
    fold: Integers,
    settings: Sequence[Setting] = GRID,
    *,
    seed: int = 0,
    device: torch.device = _CPU,
    checkpoints: Checkpoints | None = None,
    progress: Progress = unwatched,
) -> Sweep:
    """With the same `checkpoints`, an interrupted sweep goes on from a recent epoch and gives the same models."""

    def train_fold(number: int, objective: Objective) -> list[Best]:
        finished, unfinished = f"best-{number}.pt", f"trainees-{number}.pt"
        if checkpoints and (saved := checkpoints.load(finished)):
            return [Best(**state) for state in saved]
        fold_seed = seed * FOLDS + number
        trainees = [Trainee(s, bags[0].shape[1], objective.starting_logits, fold_seed, device) for s in settings]
        for trainee, state in zip(trainees, checkpoints.load(unfinished) if checkpoints else [], strict=False):
            trainee.restore(state)

        def save_if_due() -> None:
            if checkpoints and checkpoints.due:
                checkpoints.save(unfinished, [trainee.state() for trainee in trainees])

        share = part_of(progress, number / FOLDS, (number + 1) / FOLDS)
        train_side_by_side(trainees, bags, objective, split(fold, number), fold_seed, device, share, save_if_due)
        if checkpoints:
            checkpoints.save(finished, [asdict(trainee.best) for trainee in trainees])
        return [trainee.best for trainee in trainees]

    objectives = [fit_objective(target, split(fold, number).train) for number in range(FOLDS)]
    usual_bag = np.median([bags[patient].size for patient in range(0, len(bags), max(1, len(bags) // 10))])
    with threads_for(int(usual_bag) * max(setting.hidden for setting in settings)):
        bests = [train_fold(number, objective) for number, objective in enumerate(objectives)]
    validation = np.mean([[best.merit for best in of_fold] for of_fold in bests], axis=0)
    chosen = int(validation.argmax())
    means, models = np.stack([bags[patient].mean(axis=0) for patient in range(len(bags))]), []
    for number, (of_fold, objective) in enumerate(zip(bests, objectives, strict=True)):
        best, mean = of_fold[chosen], torch.from_numpy(means[split(fold, number).train].mean(axis=0))
        reference = (best.weights["head.weight"] @ mean + best.weights["head.bias"]).tolist()
        models.append(
            FoldModel(best.weights, objective.meaning, FoldRecord(objective.bin_edges, best.epoch, reference))
        )
    return Sweep(settings[chosen], models, dict(zip(settings, validation.tolist(), strict=True)))
