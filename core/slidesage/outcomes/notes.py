"""How a table is read, in words, and what in that the user should check."""

from collections.abc import Iterator

from slidesage.outcomes.barcodes import patient_id
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.outcomes.suggestions import suggest_columns
from slidesage.outcomes.tables import Table
from slidesage.wording import counted, listed

_SHOWN_CHARACTERS = 40


def describe(mapping: ColumnMapping) -> str:
    sentences = [f"Patients are in '{mapping.patient}'{f' of the sheet {mapping.sheet!r}' if mapping.sheet else ''}."]
    sentences += [f"Only rows where '{keep.column}' is {listed(keep.values)} are used." for keep in mapping.where]
    if mapping.label:
        sentences.append(f"Labels are in '{mapping.label}'.")
    else:
        otherwise = f", or without the event in '{mapping.follow_up}'" if mapping.follow_up else ""
        since = f", counted from '{mapping.start}'" if mapping.start else ""
        sign = (
            f"'{mapping.event}' is {listed(mapping.event_values)}" if mapping.event else f"'{mapping.time}' is filled"
        )
        sentences.append(f"Times are in '{mapping.time}'{otherwise}{since}. The event happened where {sign}.")
    return " ".join([*sentences, f"Slides are matched by {repr(mapping.slide) if mapping.slide else 'file name'}."])


def notes_on(table: Table, mapping: ColumnMapping) -> Iterator[str]:
    if table.passed_over:
        rows = (f"{number}: {' '.join(filter(None, cells))[:_SHOWN_CHARACTERS]}" for number, cells in table.passed_over)
        yield f"Passed over as comments, units or totals ({counted(len(table.passed_over), 'row')}): {listed(rows)}."
    if longer := next((cell for cell in table.values(mapping.patient) if patient_id(cell) != cell), None):
        yield f"A TCGA barcode stands for its patient: '{longer}' is read as '{patient_id(longer)}'."
    if mapping.time and not mapping.follow_up:
        for endpoint in suggest_columns(table, event=mapping.event).endpoints:
            if endpoint.follow_up == mapping.time:
                yield (
                    f"'{mapping.time}' is used also where the event happened, though '{endpoint.time}' seems to hold "
                    "the event's own time. Choose that as the time, and this as the last follow-up."
                )
