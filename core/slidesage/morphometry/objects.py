"""One slide's measurements, a row for each structure."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from slidesage.arrays import Floats
from slidesage.files import written_whole
from slidesage.morphometry.compartments import Thresholds
from slidesage.outlines.shapes import Outline, points_in

IMPORTED = "imported"
"""The definition of features that are none of ours."""


@dataclass(frozen=True, kw_only=True)
class ObjectTable:
    definition: str
    features: tuple[str, ...]
    classes: tuple[str, ...]
    """Those that were looked for, whether or not the slide has any."""
    names: tuple[str, ...]
    labels: tuple[str, ...]
    """Each object's class."""
    values: Floats
    """[objects, features], with NaN for what is missing."""
    points_px: Floats
    """[objects, 2]: x and y of a point inside each, in level-0 pixels. NaN where that is not known."""
    predicted: bool = False
    thresholds: Thresholds | None = None
    notes: tuple[str, ...] = ()

    def of(self, label: str) -> Floats:
        return self.values.compress([own == label for own in self.labels], axis=0)


def save_objects(table: ObjectTable, path: Path) -> None:
    described = asdict(table)
    arrays = {name: described.pop(name) for name in ("values", "points_px")}
    with written_whole(path) as temporary, temporary.open("wb") as file:
        np.savez(file, described=np.frombuffer(json.dumps(described).encode(), np.uint8), **arrays)


def load_objects(path: Path) -> ObjectTable:
    with np.load(path) as stored:
        described = json.loads(stored["described"].tobytes())
        fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in described.items()}
        fields["thresholds"] = described["thresholds"] and Thresholds(**described["thresholds"])
        return ObjectTable(values=stored["values"], points_px=stored["points_px"], **fields)


def object_rows(tables: Mapping[str, ObjectTable]) -> list[dict[str, object]]:
    """The rows of `objects.csv`, from each slide's table."""
    return [
        {
            "slide": slide,
            "class": label,
            "object": name,
            "definition": table.definition,
            "outlines": provenance(table.predicted),
            **cells(("x_px", "y_px"), point.round()),
            **cells(table.features, values),
        }
        for slide, table in tables.items()
        for name, label, point, values in zip(table.names, table.labels, table.points_px, table.values, strict=True)
    ]


def rows_of(table: ObjectTable, objects: Sequence[Outline]) -> list[int]:
    """Each one's row, or -1. A name alone could be another's by now, so its class and its place must agree too."""
    keys = zip(table.names, table.labels, *table.points_px.T.tolist(), strict=True)
    rows = {key: row for row, key in enumerate(keys)}
    places = points_in(objects).tolist()
    return [rows.get((one.name, one.label, *place), -1) for one, place in zip(objects, places, strict=True)]


def usual_ranges(tables: Sequence[ObjectTable]) -> dict[str, list[float]]:
    """Each feature's 1st and 99th percentile over the objects of all the slides, where any has it."""
    ranges = {}
    for column, feature in enumerate(tables[0].features):
        values = np.concatenate([table.values[:, column] for table in tables])
        if len(values := values[np.isfinite(values)]):
            ranges[feature] = np.percentile(values, (1, 99)).tolist()
    return ranges


def provenance(predicted: bool) -> str:
    return "predicted" if predicted else "given"


def cells(names: tuple[str, ...], values: Floats) -> dict[str, float | None]:
    """To seven digits, which is more than any is known to. What is missing is left empty."""
    return {name: _cell(value) for name, value in zip(names, values.tolist(), strict=True)}


def _cell(value: float) -> float | None:
    if not math.isfinite(value):
        return None
    return int(value) if value.is_integer() and abs(value) < 1e15 else float(f"{value:.7g}")
