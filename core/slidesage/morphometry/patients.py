"""From a table with a row for each slide to one with a row for each patient."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from slidesage.arrays import Floats
from slidesage.morphometry.aggregation import COUNT, PERCENTAGES, Column, SlideTable
from slidesage.outcomes.mapping import Outcome
from slidesage.outcomes.roster import Candidate, Roster, draw_up
from slidesage.outlines.classes import class_name, class_title
from slidesage.resampling import mean_where_defined


@dataclass(frozen=True)
class Handcrafted:
    columns: list[Column]
    values: Floats
    """[patients, columns], with NaN for what is missing."""


def match_rows(table: SlideTable, outcomes: Sequence[Outcome], by_column: bool) -> Roster:
    """The rows take the place of slides. One may also go by its patient's id where the outcomes name slides."""
    rows = [
        Candidate(name, name, None, "It has no handcrafted feature." if np.isnan(values).all() else None)
        for name, values in zip(table.slides, table.values, strict=True)
    ]
    return draw_up([replace(one, slides=(*one.slides, one.patient)) for one in outcomes], rows, by_column)


def by_patient(table: SlideTable, rows: Sequence[Sequence[str]], without: Collection[str] = ()) -> Handcrafted:
    """The mean of each patient's rows. `without` names columns to drop, such as the outcome itself."""
    position, unwanted = {name: row for row, name in enumerate(table.slides)}, set(headed(table.columns, without))
    kept = [number for number, column in enumerate(table.columns) if column not in unwanted]
    values = np.array([mean_where_defined(table.values[[position[name] for name in own]]) for own in rows])
    return Handcrafted([table.columns[number] for number in kept], values.reshape(-1, len(table.columns))[:, kept])


def headed(columns: Sequence[Column], headings: Collection[str]) -> list[Column]:
    """Those with one of these headings, whatever became of its capitals and spaces."""
    wanted = set(map(class_name, headings))
    return [column for column in columns if class_name(column.heading) in wanted]


def with_tallies(table: SlideTable) -> SlideTable:
    """With the counts and percentages as columns too. The paper's 288 leave them out."""

    def column(name: str) -> Column:
        if name in PERCENTAGES:
            return Column(name, PERCENTAGES[name].title)
        structure = name.removesuffix(f".{COUNT}")
        return Column(name, f"{class_title(structure)} · Number on the slide", structure)

    columns = (*map(column, table.tallies), *table.columns)
    return replace(table, columns=columns, values=np.column_stack([*table.tallies.values(), table.values]), tallies={})
