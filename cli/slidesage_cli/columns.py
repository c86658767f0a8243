"""The column options. What they leave unsaid is taken from the table only where one reading stands out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from slidesage.errors import TableError
from slidesage.outcomes.cells import distinct_values
from slidesage.outcomes.events import suggest_censored_values, suggest_event_values
from slidesage.outcomes.filters import RowFilter, split_rows
from slidesage.outcomes.mapping import ColumnMapping, HandMatch, Outcome
from slidesage.outcomes.notes import describe, notes_on
from slidesage.outcomes.reading import read_outcomes
from slidesage.outcomes.suggestions import read_outcome_table, suggest_columns
from slidesage.outcomes.tables import Table, table_bytes
from slidesage.outcomes.units import suggest_time_unit
from slidesage.wording import listed
from slidesage_cli.column_options import ColumnOptions


def read_as_told(path: Path, options: ColumnOptions) -> tuple[ColumnMapping, list[Outcome]]:
    """Prints how the table is read, since on the command line nobody confirms it."""
    from slidesage_cli.display import console

    table = read_outcome_table(table_bytes(path), options.sheet)
    mapping = choose_outcome(table, choose_patients(table, options), options)
    for line in (describe(mapping), *notes_on(table, mapping), *other_endpoints(table, mapping, options)):
        console.print(line)
    return mapping, read_outcomes(table, mapping)


def choose_patients(table: Table, options: ColumnOptions) -> ColumnMapping:
    """Who is meant, and whose each slide is."""
    suggested = suggest_columns(table)
    wanted = defaultdict(list)
    for column, value in _pairs(options.where, "--where", "COLUMN=VALUE"):
        wanted[_named(table, column)].append(value)
    return ColumnMapping(
        patient=_required(table, options.patient or suggested.patient, "the patient's id", "--id"),
        slide=_optional(table, options.slide, suggested.slide),
        sheet=table.sheet,
        where=tuple(RowFilter(column, tuple(values)) for column, values in wanted.items()),
        by_hand=tuple(HandMatch(*pair) for pair in _pairs(options.match, "--match", "SLIDE=ID")),
    )


def choose_outcome(table: Table, patients: ColumnMapping, options: ColumnOptions) -> ColumnMapping:
    time, event = _optional(table, options.time, None), _optional(table, options.event, None)
    if options.label:
        return replace(patients, time=time, event=event, label=_named(table, options.label))
    suggested = suggest_columns(table, time, event)
    time = _required(table, suggested.time, "the time", "--time, or --label for classes,")
    follow_up = _optional(table, options.follow_up, suggested.follow_up)
    start = _optional(table, options.start, suggested.start)
    # Without an event column, a filled time is the event. That is taken only where it is plain, or is asked for.
    implied = follow_up and (
        options.follow_up
        or options.event == ""
        or any(one.time == time and not one.event for one in suggested.endpoints)
    )
    event = _optional(table, options.event, suggested.event)
    if not implied or options.event_value:
        event = _required(table, event, "the event", "--event")
    return replace(
        patients,
        time=time,
        follow_up=follow_up,
        start=start,
        date_order=options.date_order,
        time_unit=options.time_unit or ("days" if start else suggest_time_unit(time, table.values(time))),
        decimal=options.decimal,
        event=event,
        event_values=_event_values(table, patients, event, options) if event else (),
        censored_values=tuple(options.censored_value) if options.censored_value else None,
    )


def other_endpoints(table: Table, mapping: ColumnMapping, options: ColumnOptions) -> Iterator[str]:
    if not (options.time or options.event or options.label):
        others = [one.time for one in suggest_columns(table).endpoints if one.time != mapping.time]
        if others:
            yield f"For another endpoint, pass --time with one of {listed(others)}."


def _event_values(table: Table, patients: ColumnMapping, event: str, options: ColumnOptions) -> tuple[str, ...]:
    values = list(distinct_values(split_rows(table, patients.where)[0].values(event)))
    if not values:
        raise TableError(f"'{event}' is empty. Pass --event with another column.")
    if not options.event_value and len(suggest_censored_values(event, values)) == len(values):
        raise TableError(f"No patient has the event: '{event}' holds only {listed(values)}. Pass --event with another.")
    if len(values) == 1:  # The other rows may show that a 1 is that of a 1/2 coding.
        values = list(distinct_values(table.values(event)))
    if not (chosen := options.event_value or suggest_event_values(event, values)):
        raise TableError(
            f"It is not clear which of {listed(values)} in '{event}' means that the event happened. Pass --event-value."
        )
    return tuple(chosen)


def _pairs(given: list[str] | None, option: str, form: str) -> Iterator[tuple[str, str]]:
    for pair in given or []:
        left, equals, right = pair.partition("=")
        if not (left and equals):
            raise TableError(f"'{pair}' is not of the form {form}. Pass {option} {form}.")
        yield left.strip(), right.strip()


def _named(table: Table, name: str) -> str:
    return table.columns[table.position(name)]


def _optional(table: Table, given: str | None, suggested: str | None) -> str | None:
    """An empty name turns the suggestion down."""
    return suggested if given is None else _named(table, given) if given else None


def _required(table: Table, name: str | None, meaning: str, option: str) -> str:
    if name is None:
        raise TableError(
            f"It is not clear which column holds {meaning}. Pass {option} with one of {listed(table.columns, 40)}."
        )
    return _named(table, name)
