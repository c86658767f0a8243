"""Bags on their way to the models: read ahead, and handed over in runs."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor

from slidesage.mil.bags import Bags

_RUN_BYTES = 64 << 20

Run = list[tuple[int, Tensor]]
"""Patients, each with their patches on the device."""


class Feed:
    """On a GPU, as many bags stay there as fit in half of its free memory."""

    def __init__(self, bags: Bags, device: torch.device) -> None:
        self._bags, self._device = bags, device
        self._room = torch.cuda.mem_get_info(device)[0] // 2 if device.type == "cuda" else 0
        self._kept: dict[int, Tensor] = {}

    def runs(self, patients: Sequence[int]) -> Iterator[Run]:
        """A fold takes a whole run before the next fold does, so that its weights stay in the processor's cache."""
        left = iter(patients)
        with ThreadPoolExecutor(1, "bags") as reader:
            coming = reader.submit(self._read, left)
            while run := coming.result():
                coming = reader.submit(self._read, left)
                yield [(patient, self._on_device(patient, patches)) for patient, patches in run]

    def _read(self, patients: Iterator[int]) -> Run:
        run, size = [], 0
        for patient in patients:
            patches = self._kept[patient] if patient in self._kept else torch.from_numpy(self._bags[patient])
            run.append((patient, patches))
            if (size := size + patches.nbytes) >= _RUN_BYTES:
                break
        return run

    def _on_device(self, patient: int, patches: Tensor) -> Tensor:
        patches = patches.to(self._device)
        if patient not in self._kept and patches.nbytes <= self._room:
            self._room -= patches.nbytes
            self._kept[patient] = patches
        return patches
