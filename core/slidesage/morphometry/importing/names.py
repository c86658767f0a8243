"""Recognising our features under our names and under the Sarder lab's."""

import re
from collections.abc import Collection, Iterable

from slidesage.errors import TableError
from slidesage.morphometry.aggregation import STATISTICS, Column, column_of
from slidesage.morphometry.definitions import DEFINITIONS, LAB
from slidesage.morphometry.objects import IMPORTED
from slidesage.outlines.classes import suggest_mapping
from slidesage.wording import listed

_BY_LAB_NAME = {feature.lab_name.casefold(): feature.name for feature in LAB.features if feature.lab_name}
_NAMES = {name: {feature.name for feature in definition.features} for name, definition in DEFINITIONS.items()}
_SHARED = set.intersection(*_NAMES.values())
_LAB_STATISTICS = {"standard deviation": "sd", "minimum": "min", "maximum": "max"}
_STATISTIC = f"(?P<statistic>{'|'.join([*STATISTICS, *_LAB_STATISTICS])})"
_PER_SLIDE = (
    re.compile(rf"(?P<layer>[^.]+)\.(?P<feature>.+?)(\.{_STATISTIC})?"),
    re.compile(rf"(?P<layer>.+?)(_Morphometrics)?[._:](?P<feature>[^._:]+?)(_{_STATISTIC})?", re.IGNORECASE),
)


def lab_feature(column: str) -> str | None:
    """Our name for a column of the lab's, whose second compartment was first called PAS and later Eosinophilic."""
    return _BY_LAB_NAME.get(re.sub(r"\bpas\b", "eosinophilic", " ".join(column.casefold().split())))


def caveats(columns: Iterable[str]) -> tuple[str, ...]:
    features = (parts[1] if (parts := split_column(column)) else column for column in columns)
    if not any(lab_feature(feature) and "PAS" in feature.split() for feature in features):
        return ()
    return (
        "The lab's exports that say PAS and not Eosinophilic are from before April 2024, when it found compartments "
        "in another way. Their numbers may not be comparable with later ones.",
    )


def class_of(layer: str) -> str:
    return suggest_mapping([layer])[layer] or suggest_mapping([layer], None)[layer] or layer


def split_column(column: str) -> tuple[str, str, str] | None:
    """The class, feature and statistic in `tubules.nuclei_count` or `tubules_Nuclei Number_Mean`."""
    for pattern in _PER_SLIDE:
        parts = pattern.fullmatch(column)
        if parts and (lab_feature(parts["feature"]) or any(parts["feature"] in names for names in _NAMES.values())):
            statistic = (parts["statistic"] or "mean").casefold()
            return class_of(parts["layer"]), parts["feature"], _LAB_STATISTICS.get(statistic, statistic)
    return None


def slide_column(column: str, definition: str) -> Column:
    if parts := split_column(column):
        label, feature, statistic = parts
        return column_of(label, lab_feature(feature) or feature, statistic, definition)
    return Column(column, column)


def definition_of(features: Collection[str], stated: Iterable[str] = ()) -> str:
    """From the units in the features' names, and from what a `definition` column says."""
    found = {name for name, own in _NAMES.items() if (own - _SHARED).intersection(features)}
    found |= {LAB.name for feature in features if lab_feature(feature)}
    found |= {name.casefold() for name in stated} & DEFINITIONS.keys()
    if len(found) > 1:
        raise TableError(
            f"It mixes the definitions {listed(sorted(found))}, whose numbers cannot be compared. Keep one of them."
        )
    return found.pop() if found else IMPORTED
