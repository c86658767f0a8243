"""The column options. What they leave unsaid is taken from the table only where one reading stands out."""

from slidesage.errors import TableError
from slidesage.outcomes import suggestions
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.outcomes.tables import Table
from slidesage.wording import listed
from slidesage_cli.column_options import ColumnOptions


def choose_mapping(table: Table, options: ColumnOptions) -> ColumnMapping:
    def column(given: str | None, suggested: str | None, meaning: str, option: str) -> str:
        if (name := given or suggested) is None:
            raise TableError(
                f"It is not clear which column holds {meaning}. Pass {option} with one of {listed(table.columns, 40)}."
            )
        return table.columns[table.position(name)]

    suggested = suggestions.suggest_columns(table, options.time)
    patient = column(options.patient, suggested.patient, "the patient's id", "--id")
    slide = options.slide or suggested.slide
    if options.label:
        label = table.columns[table.position(options.label)]
        return ColumnMapping(patient, options.time, options.event, slide=slide, sheet=table.sheet, label=label)
    time = column(options.time, suggested.time, "the time", "--time")
    event = column(options.event, suggested.event, "the event", "--event")
    values = list(suggestions.distinct_values(table, event))
    event_values = tuple(options.event_value or suggestions.suggest_event_values(event, values))
    if not event_values:
        raise TableError(
            f"It is not clear which of {listed(values) or 'no values'} in '{event}' means that the event happened. "
            "Pass --event-value."
        )
    unit = options.time_unit or suggestions.suggest_time_unit(time)
    return ColumnMapping(patient, time, event, event_values, slide, unit, options.decimal, table.sheet)


def describe_mapping(mapping: ColumnMapping) -> str:
    outcome = f"times in '{mapping.time}'. The event happened where '{mapping.event}' is {listed(mapping.event_values)}"
    if mapping.label:
        outcome = f"labels in '{mapping.label}'"
    slides = f"by '{mapping.slide}'" if mapping.slide else "by file name"
    return f"Patients are in '{mapping.patient}' and {outcome}. Slides are matched {slides}."
