"""From a table and the meaning of its columns to each patient's outcome."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from slidesage.errors import TableError
from slidesage.outcomes.barcodes import patient_id
from slidesage.outcomes.cells import as_code, as_number, is_missing, spellings
from slidesage.outcomes.events import read_events
from slidesage.outcomes.exclusions import doubtful_rows, why_unusable
from slidesage.outcomes.filters import split_rows
from slidesage.outcomes.mapping import DAYS_IN, ColumnMapping, Outcome
from slidesage.outcomes.tables import Table
from slidesage.outcomes.targets import Observed
from slidesage.outcomes.times import Times, days_since, lengths
from slidesage.wording import listed

MOST_CLASSES = 40

_MAY_HAVE_HAPPENED = ("unk", "?", "missing", "known", "#", "discrepancy")
"""In a date of death, these say that the date is lost, where `NA` or `--` says that there is none."""


@dataclass(frozen=True)
class Reading:
    outcomes: list[Outcome]
    """Of the rows that the filters keep."""
    outside: list[Outcome]
    """The other patients. They are kept so that their slides are never taken for somebody else's."""
    events: int
    """Also of those who are left out for want of a time."""

    @property
    def usable(self) -> list[Observed]:
        return [outcome.observed for outcome in self.outcomes if not outcome.problem]


def read_outcomes(table: Table, mapping: ColumnMapping) -> list[Outcome]:
    reading = read_patients(table, mapping)
    return reading.outcomes + reading.outside


def read_patients(whole: Table, mapping: ColumnMapping) -> Reading:
    """One outcome for each patient, in the table's order. A patient may have several rows if they agree."""
    table, rest = split_rows(whole, mapping.where)
    rows_of = rows_by_patient(table, mapping.patient)
    table = _gaps_filled(table, mapping.columns()[1:], [indices for name, indices in rows_of.items() if name])
    parts, by_hand, outcomes, events = _parts(table, mapping), mapping.slides_by_hand(), [], 0
    doubts = doubtful_rows(table, mapping, parts)
    for name, indices in rows_of.items():
        found = {part: {values[index] for index in indices} - {None} for part, values in parts.items()}
        events += bool(name) and found.get("event") == {True}
        problem = why_unusable(name, found, table, mapping, indices) or next(
            filter(None, map(doubts.get, indices)), None
        )
        observed = Observed() if problem else Observed(**{part: values.pop() for part, values in found.items()})
        slides, fields = _slides(table, mapping, indices), _fields(table, indices)
        outcomes.append(Outcome(name, observed, problem, slides, fields, by_hand.pop(name, ())))

    reason = f"Outside the rows chosen by {listed(keep.column for keep in mapping.where)}."
    outside = [
        Outcome(name, Observed(), reason, _slides(rest, mapping, indices), {}, by_hand.pop(name, ()))
        for name, indices in rows_by_patient(rest, mapping.patient).items()
        if name not in rows_of
    ]
    if by_hand:
        raise TableError(f"A slide is matched by hand to {listed(by_hand)}, who is not in the table. Undo that match.")
    return Reading(outcomes, outside, events)


def rows_by_patient(table: Table, column: str) -> dict[str, list[int]]:
    rows_of: dict[str, list[int]] = defaultdict(list)
    for index, cell in enumerate(table.values(column)):
        rows_of[patient_id(cell)].append(index)
    return rows_of


def _gaps_filled(table: Table, columns: list[str], patients: list[list[int]]) -> Table:
    """REDCap has the diagnosis in one of a patient's rows, and the last visit in another."""
    rows, positions = list(table.rows), list(map(table.position, columns))
    for indices in (indices for indices in patients if len(indices) > 1):
        own = [list(rows[index][1]) for index in indices]
        for position in positions:
            cells = [row[position] for row in own]
            if len(given := set(spellings(cells).values()) or set(filter(None, cells))) == 1:
                for row in (row for row in own if is_missing(row[position])):
                    (row[position],) = given
        for index, row in zip(indices, own, strict=True):
            rows[index] = rows[index][0], row
    return replace(table, rows=rows)


def _slides(table: Table, mapping: ColumnMapping, indices: list[int]) -> tuple[str, ...]:
    if mapping.slide is None:
        return ()
    position = table.position(mapping.slide)
    return tuple(filter(None, dict.fromkeys(table.rows[index][1][position] for index in indices)))


def _fields(table: Table, indices: list[int]) -> dict[str, str]:
    """A value that is given in only one of a patient's rows stands for all of them."""
    if len(indices) == 1:
        return dict(zip(table.columns, table.rows[indices[0]][1], strict=True))
    fields = {}
    for column, cells in zip(table.columns, zip(*(table.rows[i][1] for i in indices), strict=True), strict=True):
        if len(values := set(cells)) == 1 or len(values := set(spellings(cells).values())) == 1:
            fields[column] = values.pop()
    return fields


def _parts(table: Table, mapping: ColumnMapping) -> dict[str, Sequence[Any]]:
    """Each row's values for the fields of `Observed`, with None for a missing one."""
    if len({table.position(name) for name in mapping.columns()}) < len(mapping.columns()):
        raise TableError("One column is given two meanings. Choose a different column for each.")
    if mapping.label and mapping.columns() == [mapping.patient, mapping.label]:
        return {"label": _labels(table, mapping.label)}
    if mapping.label or not (mapping.time and (mapping.event or mapping.follow_up)):
        raise TableError("Choose either a time and an event column, or a label column.")
    if as_number(mapping.time, ".") and mapping.event and mapping.event in table.values(mapping.event):
        raise TableError("The first row holds a patient, not the columns' names. Put a row of names above it.")
    if mapping.event:
        events = read_events(table.values(mapping.event), mapping.event, mapping.event_values, mapping.censored_values)
    else:
        events = [_has_time(cell) for cell in table.values(mapping.time)]
    return {"event": events, "time": _times(table, mapping, mapping.time, events)}


def _has_time(cell: str) -> bool | None:
    return None if any(sign in cell.casefold() for sign in _MAY_HAVE_HAPPENED) else not is_missing(cell)


def _times(table: Table, mapping: ColumnMapping, time: str, events: list[bool | None]) -> Times:
    """An event is never put at the last follow-up. Without one the later time counts, as for another death."""
    needed = [
        bool(name) and event is not None for name, event in zip(table.values(mapping.patient), events, strict=True)
    ]
    columns = [time, mapping.follow_up] if mapping.follow_up else [time]
    if mapping.start:
        read, unit = days_since(table, mapping.start, columns, mapping.date_order, needed), mapping.time_unit or "days"
    else:
        read, unit = lengths(table, columns, mapping.decimal, needed), "days"
    times = [
        own[0] if event else max((one for one in own if one is not None), default=None)
        for event, *own in zip(events, *read, strict=True)
    ]
    # A time to death is empty for the living, or is a code such as 0 or -1.
    censored = [one for one, event in zip(times, events, strict=True) if event is False]
    if len(censored) > 1 and not mapping.follow_up and all(one is None or one <= 0 for one in censored):
        raise TableError(
            f"No patient without the event has a time in '{time}'. "
            "Choose the column of their last follow-up too (--follow-up on the command line)."
        )
    return [None if one is None else one / DAYS_IN[unit] for one in times]


def _labels(table: Table, column: str) -> list[str | None]:
    cells = table.values(column)
    classes = spellings(cells)
    if len(classes) > MOST_CLASSES:
        raise TableError(
            f"'{column}' has {len(classes):,} different values. Choose one of at most {MOST_CLASSES} classes."
        )
    return [classes.get(as_code(cell)) for cell in cells]
