"""Slides' scales from a column of a table, such as the list that comes with a data set."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from slidesage.outcomes.cells import as_number, decimal_mark, is_missing
from slidesage.outcomes.mapping import Outcome
from slidesage.outcomes.matching import candidate_owners
from slidesage.outcomes.tables import Table
from slidesage.outcomes.targets import Observed
from slidesage.slides.scale import is_plausible, mpp_at
from slidesage.wording import listed

Unit = Literal["mpp", "magnification"]

_MICRONS = re.compile(r"mpp|micron|(?<![a-z])[µμu]m(?![a-z])", re.IGNORECASE)
_NAMES: dict[Unit, re.Pattern[str]] = {
    "mpp": re.compile(rf"{_MICRONS.pattern}|pixel.?size|resolution|spacing|scale", re.IGNORECASE),
    "magnification": re.compile(r"magnif|(?<![a-z])(app)?mag(?![a-z])|objective|power", re.IGNORECASE),
}
_UNIT_IN_A_CELL = re.compile(r"^[x×]|\s*([x×]|mpp|[µμu]m(\s*/\s*(px|pixel))?)$", re.IGNORECASE)
_TIMES = re.compile(r"^[x×]|\d\s*[x×]$", re.IGNORECASE)
_ROWS_FOR_A_GUESS = 5000


@dataclass(frozen=True)
class TableScale:
    mpp: float | None
    problem: str | None = None


def suggest_columns(table: Table, slides: Collection[str]) -> tuple[str | None, str | None]:
    """The column that names the most slides, and the first whose heading suggests a scale."""
    named = {
        column: len(_rows_of(slides, table.values(column)[:_ROWS_FOR_A_GUESS]))
        for column in table.columns[:20]  # Ids come early, and matching takes time.
    }
    scales = (column for names in _NAMES.values() for column in table.columns if names.search(column))
    return max(named, key=named.__getitem__) if any(named.values()) else None, next(scales, None)


def read_scales(
    table: Table, id_column: str, scale_column: str, slides: Collection[str]
) -> tuple[Unit, dict[str, TableScale]]:
    """What the column holds, and what it says of each of these slides' names. Ids are of slides or of patients."""
    ids, cells = table.values(id_column), table.values(scale_column)
    bare = {cell: _UNIT_IN_A_CELL.sub("", cell) for cell in cells if not is_missing(cell)}
    mark = decimal_mark(bare.values(), scale_column)
    numbers = {cell: as_number(text, mark) for cell, text in bare.items()}
    unit = _unit(scale_column, bare, [number for cell in cells if (number := numbers.get(cell))])
    given: dict[str, list[str]] = defaultdict(list)
    for id_, cell in zip(ids, cells, strict=True):
        given[id_] += [cell] if cell in bare else []

    def scale(cells: list[str]) -> TableScale:
        if not cells:
            return TableScale(None, "Its cell is empty.")
        if len({numbers[cell] for cell in cells}) > 1:
            return TableScale(None, f"Its rows disagree: {listed(dict.fromkeys(cells))}.")
        number = numbers[cells[0]]
        mpp = mpp_at(number) if number and unit == "magnification" else number
        return TableScale(mpp) if mpp and is_plausible(mpp) else TableScale(None, f"'{cells[0]}' is not a scale.")

    found = {name: scale([cell for id_ in own for cell in given[id_]]) for name, own in _rows_of(slides, ids).items()}
    return unit, {name: found.get(name, TableScale(None, "No row matches it.")) for name in slides}


def _unit(column: str, cells: Iterable[str], numbers: Sequence[float]) -> Unit:
    """What the heading or the cells say, or else whichever makes more of the numbers plausible."""
    if _MICRONS.search(column):
        return "mpp"
    if _NAMES["magnification"].search(column) or any(map(_TIMES.search, cells)):
        return "magnification"
    as_mpp, as_times = (sum(map(is_plausible, read)) for read in (numbers, map(mpp_at, numbers)))
    return "magnification" if as_times > as_mpp else "mpp"


def _rows_of(slides: Collection[str], ids: Iterable[str]) -> dict[str, list[str]]:
    """In a column of slides' names, the row of `S1` says nothing of `S1_rescan`. In a column of patients it does."""
    rows = [Outcome(id_, Observed(), None, (id_,), {}) for id_ in set(ids) if id_]
    whole, by_start = (
        {name: own for name, own in candidate_owners(slides, rows, by_column).items() if own}
        for by_column in (True, False)
    )
    return whole if 2 * len(whole) >= len(by_start) else by_start
