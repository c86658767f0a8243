"""A patient's bag is the patches of all their slides."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from slidesage.arrays import Floats
from slidesage.features.store import read_features
from slidesage.mil.text_only import Lens


class Bags(Protocol):
    """Each patient's features as float32 [patches, dimensions]. A list of arrays will do."""

    def __len__(self) -> int: ...

    def __getitem__(self, patient: int, /) -> Floats: ...


def read_bag(files: Sequence[Path]) -> Floats:
    slides = [read_features(file) for file in files]
    return np.concatenate(slides) if len(slides) > 1 else slides[0]


class FileBags:
    """Bags read from feature files. As many as fit the budget stay in memory, and the rest are read each time."""

    def __init__(self, files: Sequence[Sequence[Path]], budget_bytes: int = 3 << 30, lens: Lens | None = None) -> None:
        self._files, self._lens = files, lens
        self._room = budget_bytes
        self._kept: dict[int, Floats] = {}

    def __len__(self) -> int:
        return len(self._files)

    def __getitem__(self, patient: int, /) -> Floats:
        if patient in self._kept:
            return self._kept[patient]
        bag = read_bag(self._files[patient])
        bag = self._lens(bag) if self._lens else bag
        if bag.nbytes <= self._room:
            self._room -= bag.nbytes
            self._kept[patient] = bag
        return bag
