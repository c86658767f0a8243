"""Terms or templates in a file: one on each line, or in a spreadsheet's column."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath

from slidesage.errors import ConceptError, SlideSageError, TableError
from slidesage.files import as_text
from slidesage.outcomes.tables import Table, read_table

MOST_BYTES = 1_000_000

_HEADINGS = ("term", "terms", "concept", "concepts", "template", "templates")
_MARKER = re.compile(r"^([-*•·–]|\d{1,3}[.)])\s+")
_WRAPPING = re.compile(r'^"([^"]*)",?$|[,;]$')
"""As R writes lines, and as a list is pasted from a script."""
_FOOTNOTE = re.compile(r"^\W|:|\.$|=")
_ONE_A_LINE = "Save it as plain text, with one entry on each line."


def list_bytes(path: Path) -> bytes:
    """Of a file past the limit, only enough to tell."""
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


def text_of(content: bytes, file_name: str) -> str:
    if len(content) > MOST_BYTES:
        raise ConceptError(f"'{file_name}' is over {MOST_BYTES // 10**6} MB, far more than any dictionary needs.")
    with suppress(SlideSageError):
        if not (text := as_text(content)).startswith(("{\\rtf", "%PDF")):
            return text
    raise ConceptError(f"'{file_name}' is not plain text, but perhaps a document or a workbook. {_ONE_A_LINE}")


def entries(content: bytes, file_name: str) -> list[str]:
    """Without a list's bullets or numbers, or the lines that start with #, which are comments."""
    lines = [line for line in text_of(content, file_name).splitlines() if not line.lstrip().startswith(("#", "```"))]
    filled = [line for line in (_MARKER.sub("", line.strip()) for line in lines) if line]
    if PurePath(file_name).suffix.lower() in (".csv", ".tsv") or _is_table(filled):
        filled = _column("\n".join(lines), file_name)
    elif len(filled) == 1 and len(re.findall("[,;]", filled[0])) > 1:
        raise ConceptError(f"'{file_name}' is one line, with several commas or semicolons. {_ONE_A_LINE}")
    else:
        filled = [_WRAPPING.sub(r"\1", line) for line in filled]
    if filled and filled[0].casefold().removesuffix(":") in _HEADINGS:
        del filled[0]
    if not (found := distinct_lines(filled)):
        raise ConceptError(f"'{file_name}' is empty. Write one entry per line.")
    return found


def distinct_lines(lines: Iterable[str]) -> list[str]:
    distinct: dict[str, str] = {}
    for line in lines:
        if tidy := " ".join(re.sub(r"[\x00-\x1f\u200b\ufeff]", " ", line).split()):
            distinct.setdefault(tidy.casefold(), tidy)
    return list(distinct.values())


def _is_table(lines: list[str]) -> bool:
    names = [name.strip(' "').casefold() for name in re.split("[,;]", "".join(lines[:1]))]
    headed = len(names) > 1 and any(name in _HEADINGS for name in names)
    return headed or 2 * sum("\t" in line for line in lines) > len(lines)


def _taken_for_footnotes(table: Table) -> list[str]:
    """A last term of several words, with nothing beside it, looks like one. But no empty row sets it apart."""
    below, number, terms = dict(table.passed_over), table.rows[-1][0], []
    while (cells := below.get(number := number + 1)) and " " in cells[0] and not _FOOTNOTE.search(cells[0]):
        terms.append(cells[0])
    return terms


def _column(text: str, file_name: str) -> list[str]:
    """The one whose heading says so, or the only one."""
    with suppress(TableError):
        table = read_table(text.encode())
        if named := [column for column in table.columns if column.casefold() in _HEADINGS]:
            return table.values(named[0]) + (_taken_for_footnotes(table) if named[0] == table.columns[0] else [])
    try:
        rows = [list(filter(str.strip, row)) for row in csv.reader(io.StringIO(text), skipinitialspace=True)]
    except csv.Error as error:
        raise ConceptError(f"'{file_name}' is not a table ({error}). {_ONE_A_LINE}") from error
    if len(rows) == 1 and any(cell.casefold() in _HEADINGS for cell in rows[0]):
        return []
    cells = [",".join(row).strip(" ;\t") for row in rows if row]
    if any(len(row) > 1 for row in rows) or any(re.search("[;\t]", cell) for cell in cells):
        raise ConceptError(f"'{file_name}' has several columns. Head the one to read 'term', or keep only that one.")
    return list(filter(None, cells))
