"""One variable against every handcrafted feature, as a dimension and a concept's score are both shown."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from slidesage.arrays import Floats
from slidesage.figures.dimensions import pair_chart
from slidesage.figures.style import Chart
from slidesage.morphometry.correlation import Correlations, q_of
from slidesage.morphometry.explanation import rounded
from slidesage.morphometry.patients import Handcrafted
from slidesage_backend.schema import Output


@dataclass(frozen=True)
class Variable:
    title: str
    values: Floats
    """One for each patient."""
    caveat: str | None = None
    """It goes on the scatter, which can be saved and shown alone."""


class FeaturePair(Output):
    name: str
    title: str
    meaning: str | None
    r: float
    p: float | None
    q: float | None
    """Benjamini and Hochberg's, over all features."""
    patients: int


class Pairing(Output):
    features: list[FeaturePair]
    """Those with a correlation, the strongest first."""
    feature: str | None
    """The one in the scatter: that which was asked for, or else the first."""
    scatter: Chart | None
    slide_ids: list[uuid.UUID | None]
    """A slide of each patient, by the `customdata` of their dot."""


def feature_pairs(
    handcrafted: Handcrafted, found: Correlations, row: int, most: int | None = None
) -> list[FeaturePair]:
    """By |r| where q is small, and then by p: a feature that few patients have reaches a large r by chance."""
    r, p = found[row].r, found[row].p
    q = q_of(p)
    order = np.argsort(np.where(q < 0.05, -np.abs(r), p), stable=True)[: np.count_nonzero(~np.isnan(r))]
    return [
        FeaturePair(
            name=column.name,
            title=column.title,
            meaning=column.feature.meaning if column.feature else None,
            r=round(r[number], 4),
            p=rounded(p[number]),
            q=rounded(q[number]),
            patients=found.patients[number],
        )
        for number, column in ((number, handcrafted.columns[number]) for number in order[:most])
    ]


def pairing(
    patients: Mapping[str, uuid.UUID | None],
    handcrafted: Handcrafted,
    pairs: list[FeaturePair],
    variable: Variable,
    feature: str | None,
) -> Pairing:
    """`patients` gives a slide of each, by id."""
    names, scatter = [pair.name for pair in pairs], None
    if shown := feature if feature in names else next(iter(names), None):
        number = [column.name for column in handcrafted.columns].index(shown)
        column, measured = handcrafted.columns[number], handcrafted.values[:, number]
        scatter = pair_chart(list(patients), column, measured, variable.title, variable.values)
        scatter = replace(scatter, caveat=variable.caveat)
    return Pairing(features=pairs, feature=shown, scatter=scatter, slide_ids=list(patients.values()))
