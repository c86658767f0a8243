"""Every setting on every fold, and the choice of one setting for all folds."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from slidesage.arrays import Integers
from slidesage.devices import has_bfloat16, threads_for
from slidesage.files import written_whole
from slidesage.mil.bags import Bags
from slidesage.mil.cards import FoldRecord
from slidesage.mil.feed import Feed
from slidesage.mil.fold_models import FoldModel
from slidesage.mil.objectives import fit_objective
from slidesage.mil.protocol import FOLDS, GRID, Setting, split
from slidesage.mil.stack import Scratch
from slidesage.mil.trainees import Trainees
from slidesage.mil.training import Training
from slidesage.outcomes.targets import Target
from slidesage.progress import Progress, unwatched

_CPU = torch.device("cpu")
_WORTH_NARROWING = 5_000_000
"""Multiplications in a product, below which converting to bfloat16 and back costs what it saves."""
_WORTH_THREADS = 4_000_000
"""The same, below which threads only wait for Python's lock."""


@dataclass(frozen=True)
class Sweep:
    setting: Setting
    models: list[FoldModel]
    """The chosen setting's model for each test fold."""
    validation: dict[Setting, float]
    """The mean merit on the validation folds, by which the setting was chosen."""
    precision: str


class Checkpoints:
    """A sweep's latest state, in a folder. Saving takes at most a twentieth of the time, however slow the disk."""

    def __init__(self, folder: Path, every_s: float = 10) -> None:
        self._path, self._every_s, self._due_at = folder / "sweep.pt", every_s, time.monotonic() + every_s

    def resume(self, training: Training) -> None:
        if self._path.exists():
            training.restore(torch.load(self._path, map_location="cpu", weights_only=True))

    def save_if_due(self, training: Training) -> None:
        if (started := time.monotonic()) >= self._due_at:
            with written_whole(self._path) as temporary:
                torch.save(training.state(), temporary)
            self._due_at = started + (self._every_s and max(self._every_s, 20 * (time.monotonic() - started)))


def sweep(
    bags: Bags,
    target: Target,
    fold: Integers,
    settings: Sequence[Setting] = GRID,
    *,
    seed: int = 0,
    patches_per_step: int | None = None,
    device: torch.device = _CPU,
    precision: torch.dtype | None = None,
    checkpoints: Checkpoints | None = None,
    progress: Progress = unwatched,
) -> Sweep:
    """With the same `checkpoints`, an interrupted sweep goes on from a recent step and gives the same models.

    `patches_per_step` trains on a fresh sample of each larger bag. `precision` is that of the products with V and U:
    by default bfloat16, where the device has it and they are large enough to gain.
    """
    with training_of(bags, target, fold, settings, seed, patches_per_step, device, precision) as training:
        if checkpoints:
            checkpoints.resume(training)
        while not training.finished:
            training.run_epoch(progress, lambda: checkpoints.save_if_due(training) if checkpoints else None)
    bests, objectives = [one.bests for one in training.folds], [one.objective for one in training.folds]
    validation = np.mean([[best.merit for best in of_fold] for of_fold in bests], axis=0)
    chosen = int(validation.argmax())
    means, models = np.stack([bags[patient].mean(axis=0) for patient in range(len(bags))]), []
    for number, (of_fold, objective) in enumerate(zip(bests, objectives, strict=True)):
        best, mean = of_fold[chosen], torch.from_numpy(means[split(fold, number).train].mean(axis=0))
        reference = (best.weights["head.weight"] @ mean + best.weights["head.bias"]).tolist()
        models.append(
            FoldModel(best.weights, objective.meaning, FoldRecord(objective.bin_edges, best.epoch, reference))
        )
    return Sweep(
        settings[chosen],
        models,
        dict(zip(settings, validation.tolist(), strict=True)),
        str(training.precision).removeprefix("torch."),
    )


@contextmanager
def training_of(
    bags: Bags,
    target: Target,
    fold: Integers,
    settings: Sequence[Setting] = GRID,
    seed: int = 0,
    patches_per_step: int | None = None,
    device: torch.device = _CPU,
    precision: torch.dtype | None = None,
) -> Iterator[Training]:
    """All the models at their start, and the threads and the precision that suit them."""
    shapes = [bags[patient].shape for patient in range(0, len(bags), max(1, len(bags) // 10))]
    patches, dimensions = map(int, np.median(shapes, axis=0))
    multiplications = min(patches, patches_per_step or patches) * dimensions * sum(one.hidden for one in settings)
    if precision is None:
        precision = torch.bfloat16 if multiplications > _WORTH_NARROWING and has_bfloat16(device) else torch.float32
    cores, shared, folds = torch.get_num_threads(), Scratch(device), []
    with threads_for(multiplications), torch.inference_mode(), _single_threads(cores) as pool:
        # Where a step is too small to share among cores, the folds are shared out instead.
        side_by_side = device.type == "cpu" and torch.get_num_threads() < cores and multiplications > _WORTH_THREADS
        for number in range(FOLDS):
            parts, scratch = split(fold, number), Scratch(device) if side_by_side else shared
            objective = fit_objective(target, parts.train)
            folds.append(Trainees(settings, dimensions, objective, parts, seed * FOLDS + number, scratch, precision))
        yield Training(folds, Feed(bags, device), seed, precision, patches_per_step, pool.map if side_by_side else map)


def _single_threads(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, "folds", torch.set_num_threads, (1,))
