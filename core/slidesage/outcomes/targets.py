"""What a model is to predict: survival, or a label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Flags, Integers
from slidesage.outcomes.survival import Survival


@dataclass(frozen=True)
class Observed:
    """One patient's outcome: a time and an event, or a label, or nothing."""

    time: float | None = None
    event: bool | None = None
    label: str | None = None


@dataclass(frozen=True)
class Labels:
    classes: tuple[str, ...]
    index: Integers
    """Each patient's position in `classes`."""

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, patients: Integers | Flags) -> "Labels":
        return Labels(self.classes, self.index[patients])

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(self.classes, np.bincount(self.index, minlength=len(self.classes)).tolist(), strict=True))


Target = Survival | Labels


def as_target(observed: Sequence[Observed], classes: Sequence[str] = ()) -> Target | None:
    """Without `classes`, they are the labels that occur, sorted."""
    if labels := [one.label for one in observed if one.label is not None]:
        classes = tuple(classes or sorted(set(labels)))
        return Labels(classes, np.array([classes.index(label) for label in labels]))
    if any(one.time is not None for one in observed):
        return Survival(np.array([o.time for o in observed], float), np.array([o.event for o in observed], bool))
    return None
