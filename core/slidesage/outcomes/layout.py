"""Which rows name the columns, which hold data, and which are titles, comments, units or totals."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, takewhile

from slidesage.errors import TableError
from slidesage.outcomes.cells import is_missing
from slidesage.outcomes.rows import Row, filled

_SAMPLE_ROWS = 200
_MOST_HEADING_ROWS = 12
_FIGURE = re.compile(r"[-+−]?[.,]?\d[\d\s.,:/'eET+-]*")
"""A number or a date, roughly."""
_UNIT = re.compile(
    r"[(\[].*[)\]]|(in )?(d|days?|mo|months?|weeks?|y|yrs?|years?)|units?|%|CDE_ID:.*|:?-+:?", re.IGNORECASE
)
_SUMMARY = re.compile(
    r"((grand|sub) ?)?(totals?|sum|mean|median|average|count|gesamt|summe):?|n ?= ?\d+", re.IGNORECASE
)
_PROSE = re.compile(r"[*†(`©].*|[^:]*:( .*)?|\S+ \S+ \S.*", re.DOTALL)


class NoTableError(TableError):
    """In a workbook, the next sheet may hold one."""


@dataclass(frozen=True)
class Layout:
    header: list[str]
    body: list[Row]
    passed_over: list[Row]
    """Below the header."""


def lay_out(rows: list[Row], source: str = "The file") -> Layout:
    rows = rows[_moved_comments(rows) :]
    plain = [cells for _, cells in rows[:_SAMPLE_ROWS] if not _is_comment(cells)] or [cells for _, cells in rows[:9]]
    counts = Counter(count for count in map(filled, plain) if count > 1)
    enough = max(2, 0.7 * max(counts, key=lambda count: (counts[count], count), default=0))
    at = _header_position(rows, enough)
    if at + 1 >= len(rows):
        raise NoTableError(f"{source} holds no table. It needs a row of column names, and a row for each patient.")
    names, below = rows[at][1], rows[at + 1 :]
    first, last = 0, len(below)
    while first < min(3, last - 1) and _describes_columns(below[first][1], names):
        first += 1
    upper_half = below[first : (first + last + 1) // 2][:_SAMPLE_ROWS]
    starts_with_prose = any(
        _PROSE.fullmatch(cells[0]) for _, cells in upper_half if filled(cells) >= enough and not _is_comment(cells)
    )
    while last > first + 1 and _is_footer(below[last - 1][1], enough, starts_with_prose):
        last -= 1
    body: list[Row] = []
    passed_over = below[:first] + below[last:]
    for row in below[first:last]:
        remark = _is_comment(row[1]) and (filled(row[1]) < 2 or row[1][0].startswith("# "))
        (passed_over if remark or row[1] == names else body).append(row)
    if not body:
        raise NoTableError(f"{source} holds no table: there is no row below the column names. Export it again.")
    above = rows[at - 1] if at and rows[at - 1][0] == rows[at][0] - 1 else (0, [])
    return Layout(_with_groups(names, above[1]), body, sorted(passed_over))


def _moved_comments(rows: list[Row]) -> int:
    """How many of cBioPortal's `#` rows lead the file, where the column with that sign is no longer the first."""
    for _, cells in rows[:_MOST_HEADING_ROWS]:
        if at := next((i for i, cell in enumerate(cells) if cell in ("#STRING", "#NUMBER", "#BOOLEAN")), None):
            return len(list(takewhile(lambda row: "".join(row[1][at : at + 1]).startswith("#"), rows)))
    return 0


def _is_comment(cells: list[str]) -> bool:
    """A lone `#` in a full row heads a column of row numbers."""
    return cells[0].startswith("#") and not (cells[0] == "#" and filled(cells) > 1)


def _header_position(rows: list[Row], enough: float) -> int:
    """The first row that is about as full as the usual one, unless one near it has more words above the numbers."""
    full = (i for i, (_, cells) in enumerate(rows) if filled(cells) >= enough)
    first = next(full, len(rows))
    start = next((i for i in (first, *full) if i < len(rows) and not _is_comment(rows[i][1])), first)
    numeric = _numeric_columns([cells for _, cells in rows[start + 1 : start + _SAMPLE_ROWS]])

    def fit(at: int) -> tuple[int, bool, int, int]:
        cells = rows[at][1]
        words = {i: cell for i, cell in enumerate(cells) if not is_missing(cell) and not _FIGURE.fullmatch(cell)}
        return len(numeric & words.keys()), not cells[0].endswith(":"), len(words), len(set(words.values()))

    if start == len(rows) or not numeric:
        return next((i for i in range(start, len(rows)) if filled(rows[i][1]) >= enough and fit(i)[1]), start)
    later = [i for i in range(start + 1, min(start + _MOST_HEADING_ROWS, len(rows) - 1)) if not _is_comment(rows[i][1])]
    best = max([start, *(i for i in later if fit(i)[0] == len(numeric))], key=fit)
    if fit(best)[0]:
        return best
    # That row is data. The names are then in a comment, as NumPy writes them, or in a row with gaps.
    earlier = (i for i in range(start - 1, -1, -1) if 2 * fit(i)[0] > len(numeric) and filled(rows[i][1]) > 1)
    return next(earlier, best)


def _numeric_columns(sample: list[list[str]]) -> set[int]:
    lead: Counter[int] = Counter()
    for cells in sample[-20:]:
        for i, cell in enumerate(cells):
            lead[i] += 0 if is_missing(cell) else 1 if _FIGURE.fullmatch(cell) else -1
    return {i for i, by in lead.items() if by > 0}


def _describes_columns(cells: list[str], names: list[str]) -> bool:
    """Units, a rule, or the names over again, as TCGA's files have them."""
    repeated = sum(cell == name for cell, name in zip(cells, names, strict=False) if cell)
    return 2 * repeated >= filled(cells) or all(_UNIT.fullmatch(cell) for cell in cells if cell)


def _is_footer(cells: list[str], enough: float, starts_with_prose: bool) -> bool:
    """Where patients' own rows start with a name or a diagnosis, only a lone cell is taken for a footnote."""
    words = [cell for cell in cells if cell and not _FIGURE.fullmatch(cell)]
    if len(words) == 1 and _SUMMARY.fullmatch(words[0]) and words[0] in (cells[0], next(filter(None, cells))):
        return True
    unlike_data = filled(cells) == 1 if starts_with_prose else filled(cells) < enough or ": " in cells[0]
    return unlike_data and bool(_PROSE.fullmatch(cells[0]))


def _with_groups(names: list[str], above: list[str]) -> list[str]:
    """In a header of two rows, the upper one supplies missing names, and tells two called `Months` apart."""
    names = [names[0].lstrip("# ") or names[0], *names[1:]]
    if filled(above) < 2 or _is_comment(above):
        return names
    above, repeats = (above + [""] * len(names))[: len(names)], Counter(names)
    groups = list(accumulate(above, _own_or_left))
    return [
        (f"{group} {name}" if repeats[name] > 1 else name) if name else own
        for name, own, group in zip(names, above, groups, strict=True)
    ]


def _own_or_left(left: str, own: str) -> str:
    """A name that spans several columns is in the first of them."""
    return own or left
