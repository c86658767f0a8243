"""Epochs for all folds at once: a bag is read once to train all that train on it, and once to validate."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from slidesage.arrays import Integers
from slidesage.mil.feed import Feed
from slidesage.mil.protocol import MOST_EPOCHS
from slidesage.mil.stack import Bag
from slidesage.mil.trainees import Trainees
from slidesage.progress import Progress, unwatched


def epoch_order(patients: int, seed: int, epoch: int) -> Integers:
    """Of the whole cohort. Each fold meets its own training patients in this order."""
    return np.random.default_rng([seed, epoch]).permutation(patients)


class Training:
    """Folds share the bags and their order, and nothing else: no number of one fold depends on another fold."""

    def __init__(
        self,
        folds: Sequence[Trainees],
        feed: Feed,
        seed: int,
        precision: torch.dtype,
        patches_per_step: int | None,
        each_fold: Callable[..., Iterator[None]] = map,
    ) -> None:
        """`each_fold` may be a pool's `map`, if the folds have no scratch memory in common."""
        self.folds, self.epoch, self._each_fold = folds, 0, each_fold
        self._feed, self._seed, self.precision, self._patches_per_step = feed, seed, precision, patches_per_step
        self._patients = sum(map(len, vars(folds[0].split).values()))
        self._seen = 0
        """Of the bags that this epoch trains on."""

    @property
    def finished(self) -> bool:
        return not any(fold.active for fold in self.folds)

    def run_epoch(self, progress: Progress = unwatched, at_rest: Callable[[], None] = lambda: None) -> None:
        """Or what is left of it. `at_rest` is called wherever `state` may be taken."""
        folds = [(fold, set(fold.split.train.tolist())) for fold in self.folds if fold.active]
        wanted = set[int]().union(*(train for _, train in folds))
        order = [one for one in epoch_order(self._patients, self._seed, self.epoch).tolist() if one in wanted]
        for run in self._feed.runs(order[self._seen :]):
            bags = [(patient, Bag.of(self._sampled(patient, patches), self.precision)) for patient, patches in run]
            own = [[(patient, bag) for patient, bag in bags if patient in train] for _, train in folds]
            for _ in self._each_fold(_take_steps, [fold for fold, _ in folds], own):
                self._report(progress, self._seen / len(order))
            self._seen += len(run)
            at_rest()
        logits = [self._validation_logits(fold, progress) for fold, _ in folds]
        self.epoch, self._seen = self.epoch + 1, 0
        for (fold, _), its_logits in zip(folds, logits, strict=True):
            fold.end_epoch(self.epoch, its_logits)
        at_rest()

    def state(self) -> dict[str, Any]:
        return {"epoch": self.epoch, "seen": self._seen, "folds": [fold.state() for fold in self.folds]}

    def restore(self, state: dict[str, Any]) -> None:
        self.epoch, self._seen = state["epoch"], state["seen"]
        for fold, its_state in zip(self.folds, state["folds"], strict=True):
            fold.restore(its_state)

    def _sampled(self, patient: int, patches: Tensor) -> Tensor:
        if self._patches_per_step is None or len(patches) <= self._patches_per_step:
            return patches
        random = np.random.default_rng([self._seed, self.epoch, 1 + patient])
        rows = np.sort(random.choice(len(patches), self._patches_per_step, replace=False))
        return patches.index_select(0, torch.from_numpy(rows).to(patches.device))

    def _validation_logits(self, fold: Trainees, progress: Progress) -> Tensor:
        """[active models, validation patients, outputs], from whole bags."""
        logits = []
        for run in self._feed.runs(fold.split.validation.tolist()):
            self._report(progress, 1)
            logits += [fold.logits(Bag.of(patches, self.precision)) for _, patches in run]
        return torch.stack(logits, dim=1)

    def _report(self, progress: Progress, of_epoch: float) -> None:
        active = sum(len(fold.active) / len(fold.bests) for fold in self.folds) / len(self.folds)
        progress(1 - active * (1 - (self.epoch + of_epoch) / MOST_EPOCHS))


@torch.inference_mode()
def _take_steps(fold: Trainees, bags: list[tuple[int, Bag]]) -> None:
    for patient, bag in bags:
        fold.step(patient, bag)
