"""Days, months and years, as a column's name or its cells give them."""

import re
from collections.abc import Iterable

from slidesage.outcomes.cells import words_of
from slidesage.outcomes.mapping import TimeUnit

_NAMES: dict[TimeUnit, str] = {"days": "days?", "months": "months?|mos?", "years": "years?|yrs?"}
_AFTER_A_NUMBER = re.compile(rf"(?<=\d) ?({'|'.join(_NAMES.values())})\.?( 00:00:00)?$", re.IGNORECASE)
"""pandas writes the difference of two dates as `12 days`, or as `12 days 00:00:00`."""


def unit_named(column: str) -> TimeUnit | None:
    return next((unit for unit, names in _NAMES.items() if re.search(rf"\b({names})\b", words_of(column))), None)


def units_written(cells: Iterable[str]) -> set[TimeUnit]:
    written = {found[1] for cell in set(cells) if (found := _AFTER_A_NUMBER.search(cell))}
    return {unit for word in written if (unit := unit_named(word))}


def without_unit(cell: str) -> str:
    return _AFTER_A_NUMBER.sub("", cell)


def suggest_time_unit(column: str, cells: Iterable[str]) -> TimeUnit | None:
    return min(units_written(cells), default=unit_named(column))
