"""From a table and the meaning of its columns to each patient's outcome."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from slidesage.errors import TableError
from slidesage.outcomes.cells import DecimalMark, as_code, as_number, decimal_mark, is_missing, spellings
from slidesage.outcomes.tables import Table
from slidesage.outcomes.targets import Observed
from slidesage.wording import listed

TimeUnit = Literal["days", "months", "years"]
DAYS_IN: dict[TimeUnit, float] = {"days": 1, "months": 365.25 / 12, "years": 365.25}

MOST_CLASSES = 40


@dataclass(frozen=True)
class ColumnMapping:
    patient: str
    time: str | None = None
    event: str | None = None
    event_values: tuple[str, ...] = ()
    """The values that mean that the event happened. Any other value that is not missing means that it did not."""
    slide: str | None = None
    """Without it, slides are matched by file name."""
    time_unit: TimeUnit | None = None
    """Labels the axes, and lets a frozen model's predicted curves be set against another cohort's times."""
    decimal: DecimalMark | None = None
    sheet: str | None = None
    label: str | None = None
    """A column of classes, in place of the time and the event."""


@dataclass(frozen=True)
class Outcome:
    patient: str
    observed: Observed
    problem: str | None
    """Why this patient cannot be used."""
    slides: tuple[str, ...]
    """What the slide column names."""
    fields: dict[str, str]
    """The patient's cells, by column, where all their rows agree."""


def read_outcomes(table: Table, mapping: ColumnMapping) -> list[Outcome]:
    """One outcome for each patient, in the table's order. A patient may have several rows if they agree."""
    patient, parts = table.position(mapping.patient), _parts(table, mapping)
    slide = None if mapping.slide is None else table.position(mapping.slide)
    rows_of: dict[str, list[int]] = defaultdict(list)
    for index, (_, cells) in enumerate(table.rows):
        rows_of[cells[patient]].append(index)

    outcomes = []
    for name, indices in rows_of.items():
        rows = [table.rows[index][1] for index in indices]
        found = {part: {values[index] for index in indices} - {None} for part, values in parts.items()}
        problem = _problem(name, found, [table.rows[index][0] for index in indices])
        observed = Observed() if problem else Observed(**{part: values.pop() for part, values in found.items()})
        slides = () if slide is None else tuple(dict.fromkeys(cells[slide] for cells in rows if cells[slide]))
        fields = {column: rows[0][i] for i, column in enumerate(table.columns) if all(r[i] == rows[0][i] for r in rows)}
        outcomes.append(Outcome(name, observed, problem, slides, fields))
    return outcomes


def _parts(table: Table, mapping: ColumnMapping) -> dict[str, Sequence[Any]]:
    """Each row's values for the fields of `Observed`, with None for a missing one."""
    columns = [table.position(name) for name in (mapping.patient, mapping.time, mapping.event, mapping.label) if name]
    if len(set(columns)) < len(columns):
        raise TableError("One column is given two meanings. Choose a different column for each.")
    if mapping.label and not (mapping.time or mapping.event):
        return {"label": _labels(table, mapping.label)}
    if mapping.label or not (mapping.time and mapping.event):
        raise TableError("Choose either a time and an event column, or a label column.")
    needed = [bool(p and e) for p, e in zip(table.values(mapping.patient), table.values(mapping.event), strict=True)]
    times = _times(table, mapping.time, mapping.decimal, needed)
    return {"time": times, "event": _events(table, mapping.event, mapping.event_values)}


def _problem(patient: str, found: dict[str, set[Any]], rows: list[int]) -> str | None:
    where = f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:6]))}"
    if not patient:
        return f"There is no patient id in {where}."
    if any(len(values) > 1 for values in found.values()):
        return f"The outcomes in {where} disagree."
    if missing := next((part for part, values in found.items() if not values), None):
        return f"The {missing} is missing in {where}."
    return f"The time in {where} is negative." if min(found.get("time", {0})) < 0 else None


def _times(table: Table, column: str, mark: DecimalMark | None, needed: list[bool]) -> list[float | None]:
    """Only rows with a patient and an event must hold a number, so that a footnote or a total does no harm."""
    cells = table.values(column)
    mark = mark or decimal_mark(cells, column)
    times = [as_number(cell, mark) for cell in cells]
    for (number, _), cell, time, is_needed in zip(table.rows, cells, times, needed, strict=True):
        if is_needed and time is None and not is_missing(cell):
            raise TableError(
                f"Row {number} has '{cell}' in '{column}', which is not a length of time. "
                "Correct it, leave it empty, or choose a column of numbers."
            )
    return times


def _events(table: Table, column: str, event_values: tuple[str, ...]) -> list[bool | None]:
    cells = table.values(column)
    present, happened = spellings(cells), {as_code(value) for value in event_values}
    if not happened or not happened <= present.keys():
        absent = [value for value in event_values if as_code(value) not in present]
        cause = f"'{column}' never holds {listed(absent)}." if absent else "No value is marked as the event."
        raise TableError(f"{cause} Choose which of {listed(sorted(present.values()))} mean that the event happened.")
    return [code in happened if code in present else None for code in map(as_code, cells)]


def _labels(table: Table, column: str) -> list[str | None]:
    cells = table.values(column)
    classes = spellings(cells)
    if len(classes) > MOST_CLASSES:
        raise TableError(
            f"'{column}' has {len(classes):,} different values. Choose one of at most {MOST_CLASSES} classes."
        )
    return [classes.get(as_code(cell)) for cell in cells]
