"""Bags, outcomes and a clock for the benchmarks of training and of what follows it."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import h5py
import numpy as np
import torch

from slidesage.arrays import Floats
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.outcomes.reading import read_outcomes
from slidesage.outcomes.survival import Survival
from slidesage.outcomes.tables import read_table

Made = TypeVar("Made")
AVX2_ONLY = {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}


def timed(work: Callable[[], Made]) -> tuple[Made, float]:
    """On one thread it is processor time, which other programs hardly disturb."""
    clock = time.process_time if torch.get_num_threads() == 1 and not torch.cuda.is_initialized() else time.perf_counter
    started = clock()
    return work(), clock() - started


def test_data() -> Path:
    if not (folder := os.environ.get("SLIDESAGE_TEST_DATA")):
        raise SystemExit("This benchmark needs real features. Set SLIDESAGE_TEST_DATA: see docs/development.md.")
    return Path(folder)


def kirc(data: Path) -> tuple[list[Floats], Survival]:
    """TCGA-KIRC, with disease-specific survival."""
    table = read_table((data / "kirc/outcomes.csv").read_bytes())
    mapping = ColumnMapping("case_id", "DSS_days", "DSS", ("1",))
    usable = [one for one in read_outcomes(table, mapping) if not one.problem]
    files = (sorted(data.glob(f"kirc/features/{one.patient}*.pt")) for one in usable)
    bags = [torch.cat([torch.load(file, weights_only=True) for file in own]).float().numpy() for own in files]
    return bags, Survival(*(np.array([getattr(one.observed, part) for one in usable]) for part in ("time", "event")))


def random_survival(patients: int) -> Survival:
    return Survival(np.random.default_rng(0).exponential(size=patients), np.ones(patients, bool))


def write_bag(path: Path, features: Floats) -> Path:
    with h5py.File(path, "w") as file:
        file["features"] = features
    return path
