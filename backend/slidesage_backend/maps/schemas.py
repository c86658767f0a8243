from typing import Literal

from slidesage.arrays import Floats
from slidesage.slides.patches import PatchGrid
from slidesage_backend.results.schemas import Patch
from slidesage_backend.schema import Output

LayerName = Literal["attention", "contribution", "concept", "attended", "leading", "dimension"]


class CohortScale(Output):
    """The same `low` and `high` for every slide. Nearly all the cohort's tissue lies between them."""

    low: float
    high: float
    factor: float = 1
    """Multiply the values by it first. Shares of a patient's whole are smaller, the more patches there are."""


class PatchMap(Output):
    """Squares in level-0 pixels, by their top left corners."""

    side_px: int
    x_px: list[int]
    y_px: list[int]
    values: list[float]
    cohort: CohortScale
    names: tuple[str, ...] = ()
    """For the leading concepts: all of them, from the commonest in the cohort."""
    named: tuple[int, ...] = ()
    """Each patch's place in `names`."""

    @classmethod
    def of(cls, grid: PatchGrid, values: Floats, cohort: CohortScale) -> "PatchMap":
        x_px, y_px = grid.corners_px.T.tolist()
        return cls.model_construct(side_px=grid.side_px, x_px=x_px, y_px=y_px, values=values.tolist(), cohort=cohort)


class Likeness(Output):
    concept: str
    cosine: float
    above: float
    """The share of the cohort's tissue that looks less like it."""


class PatchFacts(Output):
    attention: float
    """Its share of the patient's."""
    times_even_share: float
    above: float
    """The share of the slide's patches that have less attention."""
    contribution: float | None
    concepts: list[Likeness]
    """The most unusual first."""


class Similar(Output):
    patches: list[Patch]
    patients_searched: int
    """Those whose every patch was compared. Until a large cohort's index is built, those are only the likeliest."""
    patients: int
