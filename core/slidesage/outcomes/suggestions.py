"""What a table's columns probably mean. A suggestion is made only where one reading stands out."""

import re
from dataclasses import dataclass, field, replace

from slidesage.outcomes.barcodes import patient_barcode
from slidesage.outcomes.cells import words_of
from slidesage.outcomes.endpoint_names import OVERALL, EndpointColumns, find_endpoints, sole_of
from slidesage.outcomes.tables import Table, read_table

_PERSON = r"(patient|patienten|paciente|case|subject|participant|donor|individual|person|proband|pat|pt)"
_ID = r" ?(id|identifier|barcode|submitter id|no|nr|number|code)"
_PATIENT_NAMES = (
    rf"{_PERSON}({_ID})?|cases submitter id|bcr patient barcode|u?subjid",
    rf"(?!other ).* {_PERSON}({_ID})|{_PERSON} name",
    r"id|pid|mrn|submitter id|(record|study|tcga) id|barcode",
    r"sample( ?id)?",
)
_SLIDE_NAME = r"(slide|wsi|image|file|svs)s? ?(id|name|file|filename|file name|path)?"
_UUID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)


@dataclass(frozen=True)
class Suggestion:
    patient: str | None
    time: str | None
    event: str | None
    slide: str | None
    follow_up: str | None = None
    start: str | None = None
    endpoints: list[EndpointColumns] = field(default_factory=list)
    """All that the table seems to hold."""


def read_outcome_table(content: bytes, sheet: str | None = None) -> Table:
    """A workbook's legend or summary is passed over for the first sheet that has patients and an endpoint."""

    def has_outcomes(table: Table) -> bool:
        suggestion = suggest_columns(table)
        return bool(suggestion.patient and suggestion.endpoints)

    return read_table(content, sheet, has_outcomes)


def suggest_columns(table: Table, time: str | None = None, event: str | None = None) -> Suggestion:
    """Of several endpoints, the one with this time or event or, where neither is given, overall survival."""
    endpoints, unpaired = find_endpoints(table, time, event)
    fitting = endpoints if len(endpoints) == 1 else [one for one in endpoints if one.name in ("", OVERALL)]
    chosen = fitting[0] if fitting else unpaired
    slide = sole_of([name for name in table.columns if re.fullmatch(_SLIDE_NAME, words_of(name))])
    return Suggestion(_patient(table), chosen.time, chosen.event, slide, chosen.follow_up, chosen.start, endpoints)


def _patient(table: Table) -> str | None:
    """The GDC has both a UUID and the id that slides are named by. A study's id that all rows share is nobody's."""
    top = replace(table, rows=table.rows[:200])
    for pattern in _PATIENT_NAMES:
        found = [name for name in table.columns if re.fullmatch(pattern, words_of(name))]
        if len(found) > 1:
            found = [name for name in found if not all(map(_UUID.fullmatch, top.values(name)))]
        if found := [name for name in found if len(table.rows) < 5 or len(set(table.values(name))) > 1]:
            return sole_of(found)
    return next((name for name in table.columns[:3] if top.rows and all(map(patient_barcode, top.values(name)))), None)
