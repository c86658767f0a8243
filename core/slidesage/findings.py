"""All that an analysis found, as plain values. The dashboard, the report and the exported tables are views of it."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.concepts.profile import Association
from slidesage.outcomes.concordance import Performance
from slidesage.outcomes.mapping import TimeUnit
from slidesage.outcomes.roster import Roster
from slidesage.resampling import percentiles_within

RiskGroup = Literal["low", "intermediate", "high"]
RISK_GROUPS: tuple[RiskGroup, ...] = get_args(RiskGroup)


@dataclass(frozen=True)
class GalleryPatch:
    patient: int
    """A position in the roster."""
    slide: int
    """A position among that patient's slides."""
    x_px: int
    y_px: int
    side_px: int
    score: float


@dataclass(frozen=True)
class ConceptFinding:
    association: Association
    source: Literal["text", "examples"]
    scores: list[float]
    """One for each patient of the roster."""
    gallery: list[GalleryPatch]


@dataclass(frozen=True)
class Measured:
    """The numbers, which depend on nobody's name."""

    performance: Performance
    fold: list[int]
    score: list[float]
    concepts: list[ConceptFinding]
    """From the most favourable to the most adverse."""

    @property
    def risk_percentile(self) -> Floats:
        """0 to 100, among the patients of the same fold."""
        return 100 * percentiles_within(np.array(self.fold), -np.array(self.score))

    @property
    def risk_group(self) -> Integers:
        """Thirds, as positions in `RISK_GROUPS`."""
        return (self.risk_percentile * len(RISK_GROUPS) / 100).astype(int)


@dataclass(frozen=True)
class Findings:
    cohort: str
    analysis: str
    simulated: bool
    roster: Roster
    time_unit: TimeUnit | None
    measured: Measured
    settings: dict[str, str | int | float | bool | list[str]]
    notes: list[str]

    @property
    def verdict(self) -> str:
        if self.measured.performance.better_than_chance:
            return "The model predicts outcome better than chance."
        return "The model does not predict outcome better than chance."

    @property
    def profile_caveat(self) -> str | None:
        """A model fitted to noise still depends on something, so a profile is never shown without this."""
        if self.measured.performance.better_than_chance:
            return None
        return "The model does not beat chance, so these concepts describe its noise, not the disease."
