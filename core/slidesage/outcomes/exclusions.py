"""Why a patient's outcome cannot be used."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from slidesage.outcomes.cells import as_code, is_missing, spellings, words_of
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.outcomes.tables import Table
from slidesage.wording import listed

_MOST_ROWS_NAMED = 6
_FEWEST_TO_COMPARE = 5


def doubtful_rows(table: Table, mapping: ColumnMapping, parts: Mapping[str, Sequence[Any]]) -> dict[int, str]:
    """By index, the rows that give a time and an event that cannot be believed."""
    doubts = {}
    if mapping.time and not mapping.start and (code := _code_for_unknown(parts["time"])):
        reason = f"has the time {code:.0f}, far above all others, which is taken as a code for unknown"
        doubts = {index: reason for index, time in enumerate(parts["time"]) if time == code}
    if mapping.time and mapping.event and mapping.follow_up and re.search("death|died", words_of(mapping.time)):
        pairs = zip(table.values(mapping.event), table.values(mapping.time), strict=True)
        for index, (status, death) in enumerate(pairs):
            if status.casefold() in ("alive", "living", "0:living") and not _is_no_time(death):
                doubts[index] = f"has '{status}' in '{mapping.event}', and yet '{death}' in '{mapping.time}'"
    return {index: f"Row {table.rows[index][0]} {doubt}." for index, doubt in doubts.items()}


def _is_no_time(cell: str) -> bool:
    return is_missing(cell) or as_code(cell) == "0" or cell.startswith("-")


def _code_for_unknown(times: Sequence[float | None]) -> float | None:
    """Registries and SPSS files write 999 or 9999."""
    distinct = sorted({time for time in times if time is not None})
    stands_out = len(distinct) > _FEWEST_TO_COMPARE and distinct[-1] > 2 * distinct[-2]
    return distinct[-1] if stands_out and re.fullmatch(r"9{3,}\.0", str(distinct[-1])) else None


def why_unusable(
    patient: str, found: dict[str, set[Any]], table: Table, mapping: ColumnMapping, indices: list[int]
) -> str | None:
    """`found` has the values that the patient's rows give for each part of the outcome."""
    if patient and all(len(values) == 1 for values in found.values()) and min(found.get("time", {0})) >= 0:
        return None
    own = replace(table, rows=[table.rows[index] for index in indices])
    where = _rows_named([number for number, _ in own.rows])
    if not patient:
        return f"There is no patient id in {where}."
    if any(len(values) > 1 for values in found.values()):
        held = {column: spellings(own.values(column)).values() for column in mapping.columns()[1:]}
        differences = [
            f"'{column}' holds {listed(sorted(cells), 4)}" for column, cells in held.items() if len(cells) > 1
        ]
        return f"The outcomes in {where} disagree{': ' * bool(differences)}{'; '.join(differences)}."
    if mapping.event and not found["event"] and (values := spellings(own.values(mapping.event)).values()):
        return f"{listed(values)} in {where} is marked neither as an event nor as none."
    if missing := next((part for part, values in found.items() if not values), None):
        return f"The {missing} is missing in {where}."
    return f"The end is before the start in {where}." if mapping.start else f"The time in {where} is negative."


def _rows_named(numbers: list[int]) -> str:
    more = f" and {len(numbers) - _MOST_ROWS_NAMED:,} more" if len(numbers) > _MOST_ROWS_NAMED else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_MOST_ROWS_NAMED]))}{more}"
