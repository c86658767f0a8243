"""What a table's columns probably mean. A suggestion is made only where one reading stands out."""

import re
from collections import Counter
from dataclasses import dataclass

from slidesage.outcomes.cells import as_code, spellings
from slidesage.outcomes.mapping import TimeUnit
from slidesage.outcomes.tables import Table

_NAMES = {
    "patient": (r"(.* )?(patient|case|subject|participant)( ?(id|barcode|submitter id))?", r"id|pid|submitter id"),
    "time": (r"(.* )?(time|duration|days|months|years|follow ?up)( .*)?",),
    "event": (r"(.* )?(event|censor\w*|dead|death|died)", r"(.* )?status", r"os|dss|pfi|pfs|dfs"),
    "slide": (r"(slide|wsi|image|file) ?(id|name|file|path)?",),
}
_UNLIKE = {"time": r"\b(age|birth|pack)\b", "event": rf"cause|date|{_NAMES['time'][0]}"}
"""An age in years is no time to an event, and the days to a death, its cause and its date are no event."""
_HAPPENED = r"1|true|yes|y|event|dead|deceased|died|death|relapsed?|progressed|recurred|1:.*"
_DID_NOT = r"0|false|no|n|no event|alive|living|censored|0:.*"
_OPPOSITE_NAME = r".*(cens|alive|living|survived|survivor|free\b(?! survival)).*"


@dataclass(frozen=True)
class Suggestion:
    patient: str | None
    time: str | None
    event: str | None
    slide: str | None


def suggest_columns(table: Table, time: str | None = None) -> Suggestion:
    """In a table of several endpoints, the event must be named like `time`, as `DSS` is like `DSS.time`."""

    def named_as(role: str, pattern: str) -> list[str]:
        named = (name for name in table.columns if re.fullmatch(pattern, _words(name)))
        return [name for name in named if role not in _UNLIKE or not re.search(_UNLIKE[role], _words(name))]

    def sole(found: list[str]) -> str | None:
        return found[0] if len(found) == 1 else None

    by_role = {role: [named_as(role, pattern) for pattern in patterns] for role, patterns in _NAMES.items()}
    chosen = {role: sole(next(filter(None, found), [])) for role, found in by_role.items()}
    if len(by_role["time"][0]) > 1:
        events = (name for found in by_role["event"] for name in found)
        chosen["event"] = sole([name for name in events if time and _endpoint(name) == _endpoint(time)])
    return Suggestion(**chosen)


def distinct_values(table: Table, column: str) -> dict[str, int]:
    """How often each value that is not missing occurs, under its first spelling."""
    spelling = spellings(cells := table.values(column))
    return dict(sorted(Counter(spelling[code] for code in map(as_code, cells) if code in spelling).items()))


def suggest_event_values(column: str, values: list[str]) -> tuple[str, ...]:
    """Nothing for 1/2, or for a column such as `censorship`, where a 1 has meant either thing in published tables."""
    if re.fullmatch(_OPPOSITE_NAME, _words(column)):
        return ()
    if not all(re.fullmatch(f"{_HAPPENED}|{_DID_NOT}", as_code(value)) for value in values):
        return ()
    return tuple(value for value in values if re.fullmatch(_HAPPENED, as_code(value)))


def suggest_time_unit(column: str) -> TimeUnit | None:
    units: tuple[TimeUnit, ...] = ("days", "months", "years")
    return next((unit for unit in units if re.search(rf"\b{unit}?\b", _words(column))), None)


def _endpoint(name: str) -> set[str]:
    return set(_words(name).split()) - {"time", "duration", "days", "months", "years", "event", "status"}


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip().casefold()
