"""Which time goes with which event, by the columns' names and by what they hold."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from slidesage.outcomes.cells import as_number, is_missing, spellings, words_of
from slidesage.outcomes.dates import hold_dates
from slidesage.outcomes.tables import Table
from slidesage.outcomes.units import without_unit

OVERALL = "OS"

Rank = tuple[bool, ...]
"""Better if complete, with an event column, without dates, with both named for the endpoint, and with one time."""

_ENDPOINTS = {
    "DSS": r"dss|css|(disease|cancer|cause) specific",
    "DFS": r"dfs|disease free",
    "PFS": r"pfs|progress(ion)?( free)?|progressed",
    "RFS": r"rfs|(relapse|recurrence)( free)?|relapsed|recurred",
    "DFI": r"dfi",
    "PFI": r"pfi",
    "EFS": r"efs|event free",
    OVERALL: r"os|overall|vital|death|dead|died|deceased|alive|dod",
}
_ABBREVIATION = r"os|dss|css|dfs|pfs|rfs|dfi|pfi|efs"
_TIME = re.compile(rf"\b(time|futime|duration|days|months?|years|follow ?up|fu|survival|surv|{_ABBREVIATION})\b")
_NO_TIME = re.compile(
    r"\b(age|birth|pack|status|event$|censor\w*|lost|smok\w*|treatment|collection|(to|of) diagnosis)\b"
)
_EVENT = re.compile(
    r"(.* )?(event|cens\w*|cnsr|dead|death|died|deceased|alive|status|fustat|relapse|recurrence|progression)"
    rf"( (observed|occurred|indicator|flag))?( (\d|y|yes) .*)?"
    rf"|(event|(vital )?status|censor\w*) .*|{_ABBREVIATION}|outcome"
)
_NO_EVENT = re.compile(r"\b(cause|date|time|days|months|years?|age)\b")
_PLAIN_WORDS = re.compile(
    r"\b(time|futime|duration|days|months?|years|follow ?up|fu|survival|surv|event|status|fustat|cens\w*|cnsr|outcome"
    r"|observed|occurred|indicator|flag|patient|demographic|diagnoses|date|last|contact|seen|visit|known|end"
    r"|information|current|in|of|to|at|is)\b"
)
_LAST_SEEN = re.compile(
    r"last (follow ?up|fu|contact|seen|visit|known alive|news|information)|follow ?up|\bl?fu\b|censor"
)
_OF_EVENT = re.compile(r"\b(death|died|dod|relapse|recurrence|progression|event)\b")
_START = re.compile(r"diagnos|\bdx\b|surgery|operation|resection|biopsy|start|entry|enrol|randomi|baseline|inclusion")
_LEGEND = re.compile(r"(?<=.)[(\[][^(\[]*=.*", re.DOTALL)
_SAMPLE_CELLS = 50
_MOST_CODES = 12
_MOST_CANDIDATES = 60


@dataclass(frozen=True)
class EndpointColumns:
    name: str
    time: str | None
    event: str | None
    follow_up: str | None = None
    start: str | None = None


def find_endpoints(table: Table, time: str | None, event: str | None) -> tuple[list[EndpointColumns], EndpointColumns]:
    """The best reading of each endpoint and, for want of any, the time and the event that have no rival.

    `time` and `event` are the user's choices, whatever they are called. Only endpoints that have them are given.
    """
    times, dates, events = _candidates(table, time, event)
    start = sole_of([name for name in dates if _START.search(words_of(name)) and name != time])
    ends = [name for name in dates if name != start and not re.search(r"birth|\bdob\b", words_of(name))]
    ways = [*_ways(table, times, None), *_ways(table, ends, start)]
    ways = [way for way in ways if way.time == time or not _completes_survival(way, ways)]

    ranked = defaultdict(list)
    for rank, pair in _pairs(ways, events, event):
        if time in (None, pair.time) and event in (None, pair.event):
            lacks_start = pair.time in dates and not start
            lacks_follow_up = not pair.follow_up and _only_for_events(table, pair.time or "")
            ranked[pair.name or OVERALL].append(((lacks_start or lacks_follow_up, *rank), pair))
    found = [best for pairs in ranked.values() if (best := _best(pairs))]

    ways = [way for way in ways if time in (None, way.time)]
    sole = ways[0] if len(ways) == 1 else EndpointColumns("", time, None)
    return found, replace(sole, event=event or sole_of([one for one in events if _may_pair(sole.name, one)]))


def _completes_survival(way: EndpointColumns, ways: list[EndpointColumns]) -> bool:
    """Beside a time to death, the last follow-up is no time of its own. Beside a time to relapse it is."""
    return any(way.time == other.follow_up and other.name in ("", OVERALL) for other in ways)


def _pairs(ways: list[EndpointColumns], events: list[str], given: str | None) -> Iterator[tuple[Rank, EndpointColumns]]:
    """A plain `time` or `status` is that of overall survival, unless another endpoint lacks its half."""
    endpoint_of = {name: _endpoint(name) for name in events}
    halves = {way.name for way in ways if not way.follow_up}.difference(endpoint_of.values())
    halves |= set(endpoint_of.values()).difference(way.name for way in ways)
    plain = () if halves.intersection(_ENDPOINTS) - {OVERALL} else ("", OVERALL)
    for way in ways:
        namesakes = [name for name in events if endpoint_of[name] == way.name]
        alike = namesakes or [name for name in events if way.name in plain and endpoint_of[name] in plain]
        if len(alike) > 1:
            own = words_of(way.time or "").split()
            alike = [given] if given and given in alike else [one for one in alike if words_of(one).split()[0] in own]
        event = sole_of(alike)
        if event or (way.follow_up and (way.start or way.name == OVERALL)):
            rank = event is None, way.start is not None, not (namesakes and way.name), way.follow_up is not None
            yield rank, replace(way, name=way.name or endpoint_of.get(event or "", ""), event=event)


def _best(pairs: list[tuple[Rank, EndpointColumns]]) -> EndpointColumns | None:
    """Nothing where two rank alike, unless they are one time in two units."""
    lowest = min(rank for rank, _ in pairs)
    best = [pair for rank, pair in pairs if rank == lowest]
    spelt = {re.sub(r"days|months|years|time|\s", "", words_of(pair.time or "")) for pair in best}
    return best[0] if len(spelt) == 1 else None


def _candidates(table: Table, time: str | None, event: str | None) -> tuple[list[str], list[str], list[str]]:
    """Columns of lengths of time, of dates, and of events. In a table without rows, the names alone decide."""
    times, dates, events = [], [], []
    for position, name in enumerate(table.columns):
        words = words_of(_LEGEND.sub("", name))
        like_time = name == time or (name != event and _TIME.search(words) and not _NO_TIME.search(words))
        like_event = name == event or (name != time and _EVENT.fullmatch(words) and not _NO_EVENT.search(words))
        like_date = re.search(r"date|\bdt\b", words) or any(p.search(words) for p in (_START, _LAST_SEEN, _OF_EVENT))
        if not (like_time or like_event or like_date):
            continue
        distinct = dict.fromkeys(cells[position] for _, cells in table.rows)
        sample = list(islice((cell for cell in distinct if not is_missing(cell)), _SAMPLE_CELLS))
        if table.rows and not sample and name not in (time, event):
            continue
        numbers = [as_number(cell, ".") or as_number(cell, ",") for cell in map(without_unit, sample)]
        coded = len(spellings(sample)) <= _MOST_CODES and all(number in (None, 0, 1, 2) for number in numbers)
        if name != event and hold_dates(sample):
            dates.append(name)
        elif like_event and (coded or name == event or (not like_time and len(sample) <= _MOST_CODES)):
            events.append(name)
        elif like_time and (name == time or 2 * numbers.count(None) <= len(sample)):
            times.append(name)
    return times[:_MOST_CANDIDATES], dates[:_MOST_CANDIDATES], events[:_MOST_CANDIDATES]


def _ways(table: Table, columns: list[str], start: str | None) -> list[EndpointColumns]:
    last_seen = [name for name in columns if _LAST_SEEN.search(words_of(name)) and not _OF_EVENT.search(words_of(name))]
    follow_up = sole_of(last_seen) or sole_of([name for name in last_seen if "follow" in words_of(name)])
    return [
        EndpointColumns(_endpoint(name), name, None, follow_up if _only_for_events(table, name) else None, start)
        for name in columns
    ]


def _only_for_events(table: Table, column: str) -> bool:
    """`days_to_death` is empty for the living, whose time is that of the last follow-up."""
    named = _OF_EVENT.search(words_of(column)) and not re.search(r"free|\bor\b", words_of(column))
    return bool(named) and 20 * sum(map(is_missing, table.values(column))) > len(table.rows)


def _endpoint(column: str) -> str:
    """`OS` for `OS.time`, `vital_status` and `days_to_death`, nothing for `time`, and otherwise its telling words."""
    words = re.sub(
        r" (\d|y|yes) [a-z]+ (\d|n|no)\b.*| y n$| yes no$| [01] [01]$", "", words_of(_LEGEND.sub("", column))
    )
    for name, pattern in _ENDPOINTS.items():
        rest, count = re.subn(rf"\b({pattern})\b", "", words)
        if count:
            return " ".join([name, *_PLAIN_WORDS.sub("", rest).split()])
    return " ".join(_PLAIN_WORDS.sub("", words).split())


def _may_pair(endpoint: str, column: str) -> bool:
    """Most of a table's statuses, such as that of a receptor, are no events."""
    own = _endpoint(column)
    if own and own.split()[0] not in _ENDPOINTS and "status" in words_of(column).split():
        return own == endpoint
    return own == endpoint or endpoint not in _ENDPOINTS or own not in _ENDPOINTS


def sole_of(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None
