"""Dates as people type and export them. Which number is the day is settled for whole columns, and never guessed."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from datetime import date, timedelta
from itertools import islice
from typing import Literal

from slidesage.errors import TableError
from slidesage.outcomes.cells import is_missing
from slidesage.wording import listed

DateOrder = Literal["dmy", "mdy", "ymd"]

_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:n]: i for i, name in enumerate(_MONTHS.split(), 1) for n in range(3, len(name) + 1)}
_TIME_OF_DAY = re.compile(r"[ t]\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[-+]\d\d(:?\d\d)?)?$")
_NUMERIC = re.compile(r"(\d{1,4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d{1,4})[.日]?", re.ASCII)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)", re.ASCII)
_NAMED = (
    re.compile(r"(?P<d>\d\d?)(st|nd|rd|th)?[-/. ]*(?P<m>[a-z]+)[-/., ]*(?P<y>\d{4}|\d\d)", re.ASCII),
    re.compile(r"(?P<m>[a-z]+)[-/. ]*(?P<d>\d\d?)(st|nd|rd|th)?[-/., ]+(?P<y>\d{4}|\d\d)", re.ASCII),
    re.compile(r"(?P<y>\d{4})[-/. ]*(?P<m>[a-z]+)[-/. ]*(?P<d>\d\d?)", re.ASCII),
)
_SERIAL = re.compile(r"([1-6]\d{4})([.,]\d+)?", re.ASCII)
"""A spreadsheet's count of days, from 1927 to 2091."""
_SERIAL_ZERO = date(1899, 12, 30)
_YEARS = range(1901, 2100)
"""Outside them, a date such as 1900-01-01 or 9999-12-31 stands for none."""
_FEWEST_TO_SUSPECT = 4
_SAMPLE_CELLS = 50


def as_date(cell: str, order: DateOrder) -> date | None:
    """None where the text is no date. The order matters only where neither a full year leads nor the month is named."""
    text = _TIME_OF_DAY.sub("", unicodedata.normalize("NFKC", cell).casefold())
    if serial := _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(days=int(serial[1]))
    if numeric := _NUMERIC.fullmatch(text) or _COMPACT.fullmatch(text):
        parts = dict(zip("ymd" if len(numeric[1]) == 4 else order, numeric.groups(), strict=True))
        return _date(parts["y"], int(parts["m"]), parts["d"])
    named = next(filter(None, (pattern.fullmatch(text) for pattern in _NAMED)), None)
    return _date(named["y"], _MONTH_NUMBERS.get(named["m"], 0), named["d"]) if named else None


def hold_dates(cells: Iterable[str]) -> bool:
    """By the first few that differ. Bare numbers must all be dates since 1970, which no days of follow-up are."""
    sample = list(islice((cell for cell in dict.fromkeys(cells) if not is_missing(cell)), _SAMPLE_CELLS))
    dates = [day for cell in sample if (day := next(filter(None, (as_date(cell, one) for one in _ORDERS)), None))]
    if all(re.fullmatch(r"\d+([.,]\d+)?", cell) for cell in sample):
        return len(dates) == len(sample) > 0 and min(dates).year >= 1970
    return 2 * len(dates) > len(sample)


def date_order(cells: Collection[str]) -> DateOrder:
    """The one order in which all the dates exist. Raises where 01/02/2020 could be in January or in February."""
    readings = {cell: {order: as_date(cell, order) for order in _ORDERS} for cell in dict.fromkeys(cells)}
    dates = {cell: own for cell, own in readings.items() if any(own.values())}
    possible = [order for order in _ORDERS if all(own[order] for own in dates.values())]
    if not possible:
        against = dict.fromkeys(next(cell for cell, own in dates.items() if not own[order]) for order in _ORDERS[:2])
        raise TableError(f"The dates are not all in one order: see {listed(against)}. Write them as 2020-01-31.")
    for cell, own in dates.items():
        if len(meanings := [f"{day.day} {day:%B %Y}" for day in dict.fromkeys(map(own.get, possible)) if day]) > 1:
            raise TableError(
                f"'{cell}' could be {' or '.join(meanings)}. "
                f"Say which date order the table uses (--date-order {' or '.join(possible)} on the command line)."
            )
    _refuse_half_converted(dates)
    return possible[0]


def _refuse_half_converted(dates: dict[str, dict[DateOrder, date | None]]) -> None:
    """A spreadsheet set to another country swaps day and month wherever it can, and leaves the other dates as text."""
    converted = [day for own in dates.values() if (day := own["ymd"]) and day == own["dmy"] == own["mdy"]]
    as_text = [cell for cell, own in dates.items() if not (own["dmy"] and own["mdy"])]
    if (
        as_text
        and len(converted) + len(as_text) == len(dates)
        and len(converted) >= _FEWEST_TO_SUSPECT
        and all(day.day <= 12 for day in converted)
    ):
        raise TableError(
            f"Dates such as '{as_text[0]}' are text, while all up to the 12th were converted, such as {converted[0]}. "
            "A spreadsheet has probably swapped their days and months. Export the table from its source again."
        )


def _date(year: str, month: int, day: str) -> date | None:
    """Two digits are a year from 1969 to 2068, as POSIX has it."""
    full = int(year) if len(year) == 4 else 1969 + (int(year) - 69) % 100
    try:
        return date(full, month, int(day)) if len(year) in (2, 4) and len(day) <= 2 and full in _YEARS else None
    except ValueError:
        return None
