"""An imported table of features may hold the outcome too, which a classifier would then seem to predict."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from slidesage.arrays import Floats
from slidesage.errors import CohortError
from slidesage.morphometry.aggregation import Column, SlideTable
from slidesage.morphometry.endpoints import FOLDS, Endpoint
from slidesage.morphometry.metrics import auroc
from slidesage.morphometry.patients import Handcrafted, headed
from slidesage.outcomes.mapping import ColumnMapping, Outcome
from slidesage.outcomes.suggestions import suggest_columns
from slidesage.outcomes.tables import Table
from slidesage.outlines.classes import class_name
from slidesage.wording import listed

_NEARLY_PERFECT = 0.97


def never_features(mapping: ColumnMapping, columns: Sequence[str]) -> list[str]:
    """Of the outcome table's `columns`: those in use, and any other time or event, as a label may be derived from."""
    used = *mapping.columns(), mapping.slide
    others = suggest_columns(Table([column for column in columns if column not in used], [], [], None))
    return list(filter(None, (*used, others.time, others.event)))


def require_classes_apart(table: SlideTable, outcomes: Sequence[Outcome]) -> None:
    """A column called `class` is read as each object's. Were it the outcome, the missing values would give it away."""
    labels = {class_name(one.observed.label) for one in outcomes if one.observed.label is not None}
    structures = {column.structure for column in table.columns if column.structure and not column.feature}
    if len(shared := labels & structures) > 1:
        raise CohortError(
            f"The classes of the objects, {listed(sorted(shared))}, are the outcome's labels. "
            "Remove that column from the table of features."
        )


def warnings(handcrafted: Handcrafted, beside_outcome: Collection[str], endpoint: Endpoint) -> Iterator[str]:
    """About what cannot be told from a feature. None of the 72 is in doubt."""
    unknown: dict[Column, Floats] = {
        column: values[endpoint.known]
        for column, values in zip(handcrafted.columns, handcrafted.values.T, strict=True)
        if column.feature is None
    }
    if shared := [column.name for column in headed(list(unknown), beside_outcome)]:
        yield f"The outcome table also has the features {listed(shared)}. Remove any that follows from the outcome."
    if perfect := [column.name for column, values in unknown.items() if _separates(values, endpoint)]:
        yield f"These features predict almost perfectly alone: {listed(perfect)}. Check that none is the outcome."


def _separates(values: Floats, endpoint: Endpoint) -> bool:
    positive = endpoint.answers[present := ~np.isnan(values)]
    if min(positive.sum(), (~positive).sum()) < FOLDS:
        return False
    return not 1 - _NEARLY_PERFECT < auroc(positive, values[present]) < _NEARLY_PERFECT
