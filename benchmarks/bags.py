"""Bags and outcomes for the benchmarks of training and of what follows it."""

import os
from pathlib import Path

import numpy as np
import torch

from slidesage.arrays import Floats
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.outcomes.reading import read_outcomes
from slidesage.outcomes.survival import Survival
from slidesage.outcomes.tables import read_table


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
