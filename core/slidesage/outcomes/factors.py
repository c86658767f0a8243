"""Other columns of the outcome table, such as stage, age and site, as numbers or as groups of patients."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Flags, Floats, Integers
from slidesage.errors import TableError
from slidesage.outcomes.cells import DecimalMark, as_code, as_number, decimal_mark, spellings
from slidesage.outcomes.mapping import ColumnMapping, Outcome
from slidesage.wording import listed

Fields = Mapping[str, str]
"""One patient's cells, by column."""

TCGA_SITE = "Site in the TCGA barcode"
SCANNER = "scanner"

_MOST_NUMBERED_GROUPS = 6
_FEWEST_IN_A_GROUP = 5
_SITE = re.compile(r"(tissue.?source.?)?site|(study.?|medical.?)?cent(re|er)|hospital|institution|tss", re.IGNORECASE)


@dataclass(frozen=True)
class Measure:
    name: str
    values: Floats
    """NaN where missing."""

    @property
    def known(self) -> Flags:
        return ~np.isnan(self.values)


@dataclass(frozen=True)
class Grouping:
    name: str
    levels: list[str]
    index: Integers
    """Each patient's position in `levels`, or -1 where missing."""

    @property
    def known(self) -> Flags:
        return self.index >= 0

    def without_rare(self) -> "Grouping":
        """With the groups of a few patients taken together, since nothing can be said of each."""
        names = [self.levels[i] if i >= 0 else "" for i in self.index]
        rare = {name for name, count in Counter(filter(None, names)).items() if count < _FEWEST_IN_A_GROUP}
        return (
            grouping(self.name, ["rarer values" if name in rare else name for name in names]) if len(rare) > 1 else self
        )


@dataclass(frozen=True)
class Columns:
    """Of some patients, in their order."""

    patients: Sequence[Fields]
    site: str | None = None
    decimal: DecimalMark | None = None

    def __getitem__(self, name: str) -> Measure | Grouping:
        cells = cells_of(name, self.patients)
        return grouping(name, cells) if name == self.site else factor(name, cells, self.decimal)


def with_site(patient: str, fields: Fields) -> Fields:
    barcode = re.match(r"TCGA-(\w\w)-", patient, re.IGNORECASE)
    return {**fields, TCGA_SITE: barcode[1].upper()} if barcode else fields


def other_columns(outcome: Outcome, mapping: ColumnMapping) -> Fields:
    """Less those of the id and the outcome itself, which would predict it perfectly."""
    used = (*mapping.columns(), mapping.slide)
    names = {name.strip().casefold() for name in used if name}
    return with_site(
        outcome.patient, {name: cell for name, cell in outcome.fields.items() if name.casefold() not in names}
    )


def site_column(columns: Iterable[str]) -> str | None:
    """The first whose name says that it holds where the slides came from."""
    return next((column for column in columns if _SITE.fullmatch(column) or column == TCGA_SITE), None)


def cells_of(column: str, patients: Sequence[Fields]) -> list[str]:
    if not any(column in fields for fields in patients):
        others = dict.fromkeys(name for fields in patients for name in fields)
        raise TableError(f"The outcome table has no further column '{column}'. It has {listed(others, 40) or 'none'}.")
    return [fields.get(column, "") for fields in patients]


def grouping(name: str, cells: Sequence[str]) -> Grouping:
    spelled = spellings(cells)
    position = {code: i for i, code in enumerate(sorted(spelled, key=_as_people_sort))}
    return Grouping(name, [spelled[code] for code in position], np.array([position.get(as_code(c), -1) for c in cells]))


def factor(name: str, cells: Sequence[str], mark: DecimalMark | None = None) -> Measure | Grouping:
    """Numbers are a measure, unless they are codes: a few, such as a grade, or with leading zeros, or a site's."""
    groups = grouping(name, cells)
    coded = site_column([name]) or name.casefold() == SCANNER or any(re.match(r"0\d", one) for one in groups.levels)
    if coded or len(groups.levels) <= _MOST_NUMBERED_GROUPS:
        return groups
    mark = mark or decimal_mark(groups.levels, name)
    words = [level for level in groups.levels if as_number(level, mark) is None]
    if len(words) > len(groups.levels) / 3:
        return groups
    if words:
        raise TableError(f"'{name}' holds numbers, but also '{words[0]}'. Correct that cell, or leave it empty.")
    return Measure(name, np.array([as_number(cell, mark) for cell in cells], float))


def halves(measure: Measure) -> Grouping:
    median = float(np.nanmedian(measure.values))
    index = np.where(measure.known, measure.values > median, -1)
    return Grouping(measure.name, [f"{median:g} or less", f"over {median:g}"], index)


def _as_people_sort(code: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", code)]
