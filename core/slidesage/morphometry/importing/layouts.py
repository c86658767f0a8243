"""The layouts in which features come. Each gives a table of slides, or tables of objects."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from slidesage.arrays import Floats
from slidesage.errors import TableError
from slidesage.figures.spreadsheets import as_written
from slidesage.files import as_text
from slidesage.morphometry.aggregation import COUNT, PERCENTAGES, SlideTable
from slidesage.morphometry.importing.names import (
    caveats,
    class_of,
    definition_of,
    known_feature,
    slide_column,
    split_column,
)
from slidesage.morphometry.importing.numbers import numeric_columns
from slidesage.morphometry.objects import IMPORTED, ObjectTable, provenance
from slidesage.outcomes.cells import DecimalMark, is_missing
from slidesage.outcomes.tables import Table, read_table
from slidesage.outlines.classes import class_name
from slidesage.slides.formats import slide_name
from slidesage.wording import listed

Objects = list[tuple[str, ObjectTable]]
"""Each with its slide, of which there may be several tables."""

_ROLES = {
    "slide": (
        *("slide", "slide_id", "slide_name", "image", "image_name", "wsi", "file", "filename", "file_name"),
        *("patient", "patient_id", "case", "case_id", "biopsy", "biopsy_id", "sample", "sample_id", "subject"),
    ),
    "object": ("object", "object_id", "compartment_ids", "element", "glomerulus", "glomerulus_id"),
    "class": ("class", "classification", "structure", "layer", "ftu"),
    "definition": ("definition",),
    "outlines": ("outlines",),
    "position": ("x_px", "y_px"),
    "index": ("id", "index", "column_1", "unnamed_0"),
}
_BOX = {"x1", "y1", "x2", "y2"}
"""Only all four together are a position, since features are also called x1, x2, x3."""
_ANY_CLASS = "objects"
_LAB_SHEETS = ("Distance Transform Features", "Color Features", "Texture Features", "Morphological Features")
_SUMMARY_ROWS = ("total", "sum", "mean", "average", "median")
_UNNAMED = re.compile(r"(column|unnamed)(_\d+)?")
_END_OF_PATIENT = re.compile(rb"[\r\n]\0?-\0?-\0?-\0?[ \t\0]*([\r\n]|$)")  # Also as UTF-16.


def read_layout(name: str, content: bytes, mark: DecimalMark | None) -> Objects | SlideTable:
    if _END_OF_PATIENT.search(content) and re.match(rb"\W*\d", content):
        return _patient_blocks(as_text(content))
    table, path = read_table(content), PurePosixPath(name.replace("\\", "/"))
    if set(_LAB_SHEETS).intersection(table.sheets):
        sheets = [read_table(content, sheet) for sheet in _LAB_SHEETS if sheet in table.sheets]
        return _lab_workbook(sheets, path, mark)
    return _plain(_without_totals(table), path, mark)


def _patient_blocks(text: str) -> Objects:
    """Ginley and others' text: a line of numbers for each object, and `---` after each patient. Nothing has a name."""
    blocks = text.strip().removesuffix("---").split("---")
    lines = [[line.strip().removesuffix(",") for line in block.splitlines() if line.strip()] for block in blocks]
    rows = [(n, line.split(",")) for n, line in enumerate((line for block in lines for line in block), 1)]
    width = len(rows[0][1]) if rows else 0
    if uneven := next((number for number, cells in rows if len(cells) != width), None):
        raise TableError(f"Object {uneven} does not have the {width} values of the first. Export the file again.")
    table = Table([f"feature_{number}" for number in range(1, width + 1)], rows, [], None)
    slides = [str(patient) for patient, block in enumerate(lines, 1) for _ in block]
    return _objects(slides, [_ANY_CLASS] * len(rows), None, numeric_columns(table, table.columns, "."))


def _lab_workbook(sheets: Sequence[Table], path: PurePosixPath, mark: DecimalMark | None) -> Objects:
    """One layer of one slide, over four sheets. It does not name its slide, so its folder does."""
    names, features = _cells(sheets[0], "object") or [], dict[str, Floats]()
    for sheet in sheets:
        if _cells(sheet, "object") != names:
            raise TableError(
                f"Its sheets do not all list the same 'compartment_ids' (see '{sheet.sheet}'). Export it again."
            )
        features |= numeric_columns(sheet, _feature_columns(sheet), mark)
    labels = [name.rpartition("_")[0] or _ANY_CLASS for name in names]
    layer_and_suffix = rf"[\W_]*{re.escape(labels[0].replace('/', ''))}_Features$"
    slide = re.sub(layer_and_suffix, "", path.stem, flags=re.IGNORECASE) or path.parent.name
    if not slide:
        raise TableError("It does not say which slide it is of. Put the slide's name in front of the file's name.")
    return _objects([slide_name(slide)] * len(names), labels, names, features)


def _without_totals(table: Table) -> Table:
    return replace(table, rows=[row for row in table.rows if class_name(row[1][0]) not in _SUMMARY_ROWS])


def _plain(table: Table, path: PurePosixPath, mark: DecimalMark | None) -> Objects | SlideTable:
    """A row is an object where objects have names or slides repeat, and otherwise a slide."""
    names, labels = _cells(table, "object"), _cells(table, "class")
    slides = _cells(table, "slide") or ([path.stem] * len(names) if names else _cells(table, "index"))
    columns = _feature_columns(table)
    features = numeric_columns(table, columns, mark)
    text = [column for column in columns if column not in features]
    if text and not _cells(table, "slide") and not names and all(cell.isdigit() for cell in slides or []):
        slides = table.values(text.pop(0))
    if not slides or (not _cells(table, "slide") and slides == [str(row) for row in range(len(slides))]):
        raise TableError("It does not say whose each row is. Add a column called 'slide' or 'patient'.")
    if unnamed := next((row[0] for row, slide in zip(table.rows, slides, strict=True) if is_missing(slide)), None):
        raise TableError(f"Row {unnamed} names no slide. Fill that in, or remove the row.")
    slides = [slide_name(as_written(slide)) for slide in slides]
    sources = _cells(table, "outlines") or [""] * len(slides)
    predicted = frozenset(slide for slide, source in zip(slides, sources, strict=True) if source == provenance(True))
    stated = _cells(table, "definition") or []
    notes: tuple[str, ...] = (f"These columns hold text, and were left out: {listed(text)}.",) if text else ()
    repeated = [slide for slide, rows in Counter(slides).items() if rows > 1]
    if repeated and not names:
        notes += (f"There are several rows for {listed(repeated, 3)}, so each row is taken as one object.",)
    if names or repeated:
        return _objects(slides, labels or [_ANY_CLASS] * len(slides), names, features, stated, predicted, notes)

    definition = definition_of([parts[1] for parts in map(split_column, features) if parts], stated)
    ours = features if stated or definition != IMPORTED else {}  # Anybody else's `nuclei.count` is a feature.
    counted = [name for name in ours if name.endswith(f".{COUNT}") or name in PERCENTAGES]
    tallies = {name: features.pop(name) for name in counted}
    return SlideTable(
        definition=definition,
        slides=tuple(slides),
        columns=tuple(slide_column(name, definition) for name in features),
        values=_stacked(features),
        tallies=tallies,
        predicted=predicted,
        notes=notes + caveats(features),
    )


def _objects(
    slides: Sequence[str],
    layers: Sequence[str],
    names: Sequence[str] | None,
    features: Mapping[str, Floats],
    stated: Sequence[str] = (),
    predicted: frozenset[str] = frozenset(),
    notes: tuple[str, ...] = (),
) -> Objects:
    values, definition = _stacked(features), definition_of(features, stated)
    ours = tuple(known_feature(column) or column for column in features)
    classes = {layer: class_of(layer) for layer in dict.fromkeys(layers)}
    notes += caveats(features)
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, slide in enumerate(slides):
        rows_of[slide].append(row)

    def table(slide: str, rows: list[int]) -> ObjectTable:
        return ObjectTable(
            definition=definition,
            features=ours,
            classes=tuple(dict.fromkeys(classes.values())),
            names=tuple(names[row] if names else f"#{number}" for number, row in enumerate(rows, 1)),
            labels=tuple(classes[layers[row]] for row in rows),
            values=values[rows],
            points_px=np.full((len(rows), 2), np.nan),
            predicted=slide in predicted,
            notes=notes,
        )

    return [(slide, table(slide, rows)) for slide, rows in rows_of.items()]


def _stacked(features: Mapping[str, Floats]) -> Floats:
    if not features:
        raise TableError("It has no column of numbers. Give a table with a column for each feature.")
    return np.column_stack(list(features.values()))


def _cells(table: Table, role: str) -> list[str] | None:
    """Of the column that plays this role, under the first of its names that the table uses."""
    columns = {class_name(column): column for column in table.columns}
    return next((table.values(columns[name]) for name in _ROLES[role] if name in columns), None)


def _feature_columns(table: Table) -> list[str]:
    taken = {name for names in _ROLES.values() for name in names}
    names = {column: class_name(column) for column in table.columns}
    if _BOX.issubset(names.values()):
        taken |= _BOX
    return [column for column, name in names.items() if name not in taken and not _UNNAMED.fullmatch(name)]
