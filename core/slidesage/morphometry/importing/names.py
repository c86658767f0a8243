"""Recognising our features under our names and under the Sarder lab's."""

import re
from collections.abc import Collection, Iterable

from slidesage.errors import TableError
from slidesage.morphometry.aggregation import STATISTICS, Column, column_of
from slidesage.morphometry.definitions import DEFINITIONS, LAB
from slidesage.morphometry.objects import IMPORTED
from slidesage.outlines.classes import class_name, suggest_mapping
from slidesage.wording import listed

_BY_LAB_NAME = {class_name(feature.lab_name): feature.name for feature in LAB.features if feature.lab_name}
_NAMES = {name: {feature.name for feature in definition.features} for name, definition in DEFINITIONS.items()}
_SHARED = set.intersection(*_NAMES.values())
_LAB_STATISTICS = {"standard deviation": "sd", "minimum": "min", "maximum": "max"}
_STATISTIC = f"(?P<statistic>{'|'.join([*STATISTICS, *_LAB_STATISTICS])})"
_PER_SLIDE = (
    re.compile(rf"(?P<layer>[^.]+)\.(?P<feature>.+?)(\.{_STATISTIC})?", re.IGNORECASE),
    re.compile(rf"(?P<layer>.+?)(_Morphometrics)?[._:](?P<feature>[^._:]+?)(_{_STATISTIC})?", re.IGNORECASE),
)


def lab_feature(column: str) -> str | None:
    """Our name for a column of the lab's, whose second compartment was first called PAS and later Eosinophilic."""
    return _BY_LAB_NAME.get(
        "_".join("eosinophilic" if word == "pas" else word for word in class_name(column).split("_"))
    )


def known_feature(column: str) -> str | None:
    """Our name for any of the 72, whatever became of its capitals and spaces."""
    name = class_name(column)
    return name if any(name in names for names in _NAMES.values()) else lab_feature(column)


def caveats(columns: Iterable[str]) -> tuple[str, ...]:
    features = (parts[1] if (parts := split_column(column)) else column for column in columns)
    if not any(lab_feature(feature) and "pas" in class_name(feature).split("_") for feature in features):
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
        if parts and known_feature(parts["feature"]):
            statistic = (parts["statistic"] or "mean").casefold()
            return class_of(parts["layer"]), parts["feature"], _LAB_STATISTICS.get(statistic, statistic)
    return None


def slide_column(column: str, definition: str) -> Column:
    if parts := split_column(column):
        label, feature, statistic = parts
        return column_of(label, known_feature(feature) or feature, statistic, definition)
    return Column(column, column)


def definition_of(features: Collection[str], stated: Iterable[str] = ()) -> str:
    """From the units in the features' names, and from what a `definition` column says."""
    found = {name for name, own in _NAMES.items() if (own - _SHARED).intersection(map(class_name, features))}
    found |= {LAB.name for feature in features if lab_feature(feature)}
    found |= {name.casefold() for name in stated} & DEFINITIONS.keys()
    if len(found) > 1:
        raise TableError(
            f"It mixes the definitions {listed(sorted(found))}, whose numbers cannot be compared. Keep one of them."
        )
    return found.pop() if found else IMPORTED
