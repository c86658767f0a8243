"""From each slide's structures to one row for the slide: 72 features of four classes make 288 columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from slidesage.arrays import Floats
from slidesage.errors import TableError
from slidesage.morphometry.definitions import DEFINITIONS
from slidesage.morphometry.features import Feature
from slidesage.morphometry.objects import ObjectTable, cells, provenance
from slidesage.outlines.classes import PRESETS, class_title
from slidesage.wording import counted, listed

STATISTICS: dict[str, Callable[..., Floats]] = {
    "sum": np.nansum,
    "mean": np.nanmean,
    "sd": np.nanstd,
    "median": np.nanmedian,
    "min": np.nanmin,
    "max": np.nanmax,
}
PERCENTAGES = {percentage.name: percentage for preset in PRESETS.values() for percentage in preset.percentages}
COUNT = "count"


@dataclass(frozen=True)
class Column:
    name: str
    """`tubules.lumen_area_um2`, followed by the statistic unless that is the mean."""
    title: str
    structure: str | None = None
    feature: Feature | None = None
    """None for an imported one that is not among the 72."""
    statistic: str | None = None

    @property
    def heading(self) -> str:
        """What a table of objects calls it, without the class and the statistic."""
        if self.structure is None:
            return self.name
        return self.name.removeprefix(f"{self.structure}.").removesuffix(f".{self.statistic}")


@dataclass(frozen=True, kw_only=True)
class SlideTable:
    definition: str
    slides: tuple[str, ...]
    columns: tuple[Column, ...]
    values: Floats
    """[slides, columns], with NaN for what is missing."""
    tallies: Mapping[str, Floats] = field(default_factory=dict)
    """`tubules.count` and the like, and a preset's percentages: [slides] each. They are not among the columns."""
    predicted: frozenset[str] = frozenset()
    """The slides whose outlines came from a segmenter."""
    notes: tuple[str, ...] = ()


def aggregate(tables: Mapping[str, ObjectTable], statistics: Sequence[str] = ("mean",)) -> SlideTable:
    """Each statistic is over the objects that have the feature. Where none has, it is missing."""
    if not statistics or not set(statistics) <= STATISTICS.keys():
        raise TableError(f"Structures cannot be summarised by {listed(statistics)}. Choose among {listed(STATISTICS)}.")
    first = _alike(tables)
    classes = tuple(dict.fromkeys(label for table in tables.values() for label in table.classes))
    rows = [[_summary(table.of(label), statistics) for label in classes] for table in tables.values()]
    counts = {label: np.array([_count(table, label) for table in tables.values()]) for label in classes}
    return SlideTable(
        definition=first.definition,
        slides=tuple(tables),
        columns=tuple(
            column_of(label, feature, statistic, first.definition)
            for label in classes
            for statistic in statistics
            for feature in first.features
        ),
        values=np.array(rows).reshape(len(tables), -1),
        tallies={f"{label}.{COUNT}": count for label, count in counts.items()} | dict(_percentages(counts)),
        predicted=frozenset(slide for slide, table in tables.items() if table.predicted),
        notes=(*_absences(tuple(tables), counts), *_one_sided(counts)),
    )


def column_of(structure: str, feature_name: str, statistic: str, definition: str) -> Column:
    known = DEFINITIONS[definition].features if definition in DEFINITIONS else ()
    feature = next((feature for feature in known if feature.name == feature_name), None)
    name = f"{structure}.{feature_name}"
    title = f"{class_title(structure)} · {feature.title if feature else feature_name}"
    if statistic != "mean":
        name, title = f"{name}.{statistic}", f"{title} ({statistic})"
    return Column(name, title, structure, feature, statistic)


def slide_rows(table: SlideTable) -> list[dict[str, object]]:
    """The rows of `slides.csv`."""
    names = (*table.tallies, *(column.name for column in table.columns))
    return [
        {
            "slide": slide,
            "definition": table.definition,
            "outlines": provenance(slide in table.predicted),
            **cells(names, values),
        }
        for slide, values in zip(table.slides, np.column_stack([*table.tallies.values(), table.values]), strict=True)
    ]


def _alike(tables: Mapping[str, ObjectTable]) -> ObjectTable:
    """The first table, if all were measured in one way."""
    if not tables:
        raise TableError("No slide has been measured. Give outlines for at least one.")
    (first_slide, first), *others = tables.items()
    for slide, table in others:
        for aspect in ("definition", "features", "thresholds"):
            if getattr(table, aspect) != getattr(first, aspect):
                raise TableError(
                    f"'{first_slide}' and '{slide}' differ in their {aspect}, so their numbers cannot be compared. "
                    "Measure all slides in one way."
                )
    return first


def _summary(values: Floats, statistics: Sequence[str]) -> Floats:
    """[statistics, features]"""
    summary = np.full((len(statistics), values.shape[1]), np.nan)
    if (present := ~np.isnan(values).all(axis=0)).any():
        summary[:, present] = [STATISTICS[statistic](values[:, present], axis=0) for statistic in statistics]
    return summary


def _count(table: ObjectTable, label: str) -> float:
    """Unknown where the class was not looked for, or where nothing at all is outlined."""
    return table.labels.count(label) if label in table.classes and table.labels else np.nan


def _percentages(counts: Mapping[str, Floats]) -> Iterator[tuple[str, Floats]]:
    for name, percentage in PERCENTAGES.items():
        if counts.keys() >= set(percentage.whole):
            whole = np.sum([counts[label] for label in percentage.whole], axis=0)
            yield name, 100 * counts[percentage.part] / np.where(whole > 0, whole, np.nan)


def _absences(slides: Sequence[str], counts: Mapping[str, Floats]) -> Iterator[str]:
    for label, count in counts.items():
        if without := [slide for slide, number in zip(slides, count, strict=True) if not number > 0]:
            yield (
                f"There are no {class_title(label).lower()} on {counted(len(without), 'slide')}, "
                f"where their features are left missing: {listed(without, 50)}."
            )


def _one_sided(counts: Mapping[str, Floats]) -> Iterator[str]:
    """A single layer of all glomeruli makes every slide 0% sclerotic, and cannot be told from healthy kidneys."""
    for percentage in PERCENTAGES.values():
        unseen = [label for label in percentage.whole if not np.nansum(counts.get(label, 0))]
        if counts.keys() >= set(percentage.whole) and 0 < len(unseen) < len(percentage.whole):
            yield (
                f"No slide has any {class_title(unseen[0]).lower()}. Unless those were looked for and given a layer "
                f"of their own, disregard '{percentage.title}'."
            )
