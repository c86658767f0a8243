"""From a table and the meaning of its columns to each patient's outcome."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from slidesage.errors import TableError
from slidesage.outcomes.cells import DecimalMark, as_code, as_number, decimal_mark, is_missing
from slidesage.outcomes.tables import Table
from slidesage.wording import listed

TimeUnit = Literal["days", "months", "years"]


@dataclass(frozen=True)
class ColumnMapping:
    patient: str
    time: str
    event: str
    event_values: tuple[str, ...]
    """The values that mean that the event happened. Any other value that is not missing means that it did not."""
    slide: str | None = None
    """Without it, slides are matched by file name."""
    time_unit: TimeUnit | None = None
    """Labels the axes. No result depends on it."""
    decimal: DecimalMark | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Outcome:
    patient: str
    time: float | None
    event: bool | None
    problem: str | None
    """Why this patient cannot be used. Where there is none, there are a time and an event."""
    slides: tuple[str, ...]
    """What the slide column names."""
    fields: dict[str, str]
    """The patient's cells, by column, where all their rows agree."""


def read_outcomes(table: Table, mapping: ColumnMapping) -> list[Outcome]:
    """One outcome for each patient, in the table's order. A patient may have several rows if they agree."""
    patient, time, event = (table.position(column) for column in (mapping.patient, mapping.time, mapping.event))
    slide = None if mapping.slide is None else table.position(mapping.slide)
    if len({patient, time, event}) < 3:
        raise TableError("The patient, the time and the event must be three different columns.")
    times, events = _times(table, mapping), _events(table, mapping)
    rows_of: dict[str, list[int]] = defaultdict(list)
    for index, (_, cells) in enumerate(table.rows):
        rows_of[cells[patient]].append(index)

    outcomes = []
    for name, indices in rows_of.items():
        rows = [table.rows[index][1] for index in indices]
        found_times = {value for index in indices if (value := times[index]) is not None}
        found_events = {value for index in indices if (value := events[index]) is not None}
        problem = _problem(name, found_times, found_events, [table.rows[index][0] for index in indices])
        slides = () if slide is None else tuple(dict.fromkeys(cells[slide] for cells in rows if cells[slide]))
        fields = {column: rows[0][i] for i, column in enumerate(table.columns) if all(r[i] == rows[0][i] for r in rows)}
        its_time, its_event = (None, None) if problem else (found_times.pop(), found_events.pop())
        outcomes.append(Outcome(name, its_time, its_event, problem, slides, fields))
    return outcomes


def _problem(patient: str, times: set[float], events: set[bool], rows: list[int]) -> str | None:
    where = f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:6]))}"
    if not patient:
        return f"There is no patient id in {where}."
    if len(times) > 1 or len(events) > 1:
        return f"The outcomes in {where} disagree."
    if not times or not events:
        return f"The {'event' if times else 'time'} is missing in {where}."
    return f"The time in {where} is negative." if min(times) < 0 else None


def _times(table: Table, mapping: ColumnMapping) -> list[float | None]:
    """Only rows with a patient and an event must hold a number, so that a footnote or a total does no harm."""
    cells = table.values(mapping.time)
    mark = mapping.decimal or decimal_mark(cells, mapping.time)
    times = [as_number(cell, mark) for cell in cells]
    needed = [bool(p and e) for p, e in zip(table.values(mapping.patient), table.values(mapping.event), strict=True)]
    for (number, _), cell, time, is_needed in zip(table.rows, cells, times, needed, strict=True):
        if is_needed and time is None and not is_missing(cell):
            raise TableError(
                f"Row {number} has '{cell}' in '{mapping.time}', which is not a length of time. "
                "Correct it, leave it empty, or choose a column of numbers."
            )
    return times


def _events(table: Table, mapping: ColumnMapping) -> list[bool | None]:
    cells = table.values(mapping.event)
    present = {as_code(cell): cell for cell in cells if not is_missing(cell)}
    happened = {as_code(value) for value in mapping.event_values}
    if not happened or not happened <= present.keys():
        absent = [value for value in mapping.event_values if as_code(value) not in present]
        cause = f"'{mapping.event}' never holds {listed(absent)}." if absent else "No value is marked as the event."
        raise TableError(f"{cause} Choose which of {listed(sorted(present.values()))} mean that the event happened.")
    return [None if is_missing(cell) else as_code(cell) in happened for cell in cells]
