"""The rows of a CSV or TSV file."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from slidesage.errors import TableError
from slidesage.outcomes.limits import MOST_ROWS, check_size
from slidesage.outcomes.rows import Row, tidy

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2_000_000
_MOST_LINES = 10 * MOST_ROWS
"""Empty ones too, and those within a cell."""


def text_rows(text: str) -> tuple[list[Row], str]:
    """The rows, and what separates their cells."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Excel can save a million rows of bare separators below the data, and DOS ends a file with Ctrl-Z.
    if (last_line_end := text.find("\n", len(text.rstrip(f"{_SEPARATORS} \n\x1a")))) >= 0:
        text = text[:last_line_end]
    separator, lines = _separator(text[:_SAMPLE_CHARACTERS]), text.count("\n")
    check_size(rows=lines * (lines > _MOST_LINES), cells=lines + text.count(separator))
    try:
        rows = tidy(_records(text, separator))
    except csv.Error as error:
        raise TableError(
            f"The file cannot be cut into cells ({error}). Look for a quote that is not closed, or save it as Excel."
        ) from error
    _refuse_swallowed_rows(rows, separator)
    return rows, separator


def _records(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    return enumerate(reader, 1)


def _separator(sample: str) -> str:
    """The right one cuts the most rows, the header among them, into one same number of cells."""

    def fit(separator: str) -> tuple[int, int]:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            for _, cells in islice(_records(sample, separator), _SAMPLE_ROWS):
                widths[len(cells)] += 1
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    best = max(_SEPARATORS, key=fit)
    # R writes spaces unless it is told otherwise, and quotes its names. Prose has spaces too, but no such start.
    return " " if sample.startswith('"') and fit(" ")[0] > 2 * fit(best)[0] else best


def _refuse_swallowed_rows(rows: list[Row], separator: str) -> None:
    """After a stray quote, whole rows become part of one cell, and their patients would vanish."""
    between = max((len(cells) for _, cells in rows[:_SAMPLE_ROWS]), default=0) - 1
    for number, cells in rows:
        if "\n" in "".join(cells):
            first, *others = (line.count(separator) for line in separator.join(cells).split("\n"))
            if first >= between > 0 and between in others:
                raise TableError(f'Row {number} opens a quote (") that takes in the rows below it. Remove that quote.')
