"""`slidesage inspect`: how one file will be read. Each kind loads only its own reader, the one that the server uses."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from slidesage.errors import SlideError, SlideSageError
from slidesage.features.importing.layout import Layout
from slidesage.features.importing.names import FEATURE_SUFFIXES, feature_name
from slidesage.outcomes.mapping import Outcome
from slidesage.outcomes.other_formats import OTHER_SUFFIXES
from slidesage.slides.formats import SLIDE_SUFFIXES, suffix_among
from slidesage_cli.column_options import ColumnOptions
from slidesage_cli.inspect_options import Kind

Facts = Iterator[dict[str, Any]]
"""A few at a time, so that those found before an error are still reported."""

_ALWAYS_GIVEN: dict[Kind, tuple[str, ...]] = {
    "slide": ("width", "height", "mpp"),
    "table": ("patients", "events"),
    "features": ("patches", "dimensions"),
    "annotations": ("objects",),
}
_SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "features": FEATURE_SUFFIXES,
    "table": (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *OTHER_SUFFIXES),
    "annotations": (".geojson", ".json", ".xml", ".annotations", ".geojson.gz", ".geojson.zip", ".qpdata"),
    "slide": SLIDE_SUFFIXES,
}
_PNG_WITHOUT_COLOURS = (b"\0", b"\3")
"""Grey levels or a palette, as label masks are saved."""
_NAMES_OPTION = re.compile(r"(Pass |\()--[a-z]")
_MOST_LISTED = 20


@dataclass(frozen=True)
class Told:
    columns: ColumnOptions
    against: Path | None
    mpp: float | None
    layout: Layout


def inspect(path: Path, kind: Kind | None, as_json: bool, told: Told) -> None:
    """Prints what was found, also before raising the error that kept it from finding more."""
    kind = kind or kind_of(path)
    readers = {
        "slide": _slide(path, told.mpp),
        "table": _table(path, told.columns, told.against),
        "features": _features(path, told.layout),
        "annotations": _annotations(path),
    }
    found: dict[str, Any] = {"kind": kind, "status": "ok", "problem": None} | dict.fromkeys(_ALWAYS_GIVEN[kind])
    try:
        for facts in readers[kind]:
            found |= facts
    except SlideSageError as error:
        found |= {"status": "needs_option" if _NAMES_OPTION.search(str(error)) else "unreadable", "problem": str(error)}
        print(json.dumps(found, indent=2) if as_json else _as_text(found | {"problem": None}))
        raise
    print(json.dumps(found, indent=2) if as_json else _as_text(found))


def kind_of(path: Path) -> Kind:
    """By its name and, where that does not settle it, by its first bytes."""
    endings = {suffix_among(path.name, suffixes): kind for kind, suffixes in _SUFFIXES.items()}
    named = endings[longest] if (longest := max(endings, key=len)) else None
    if named not in (None, "slide") or not path.is_file():
        return named or "slide"
    with path.open("rb") as file:
        start = file.read(512)
    grey_png = start.startswith(b"\x89PNG") and start[25:26] in _PNG_WITHOUT_COLOURS
    if grey_png or re.search(r"masks?([-_]\w+)?\.(png|tiff?)$", path.name, re.IGNORECASE):
        return "annotations"
    if named or not start or re.search(rb"[\0-\x08]", start):
        return "slide"
    return "annotations" if re.match(rb"(\xef\xbb\xbf)?\s*[<{\[]", start) else "table"


def _slide(path: Path, mpp: float | None) -> Facts:
    from slidesage.slides.survey import Survey, survey_slide
    from slidesage_cli.finding import one_slide

    try:
        with one_slide(path) as file:
            survey = survey_slide(file, if_unstated_mpp=mpp)
    except SlideError as error:
        survey = Survey("unreadable", str(error))
    yield {"status": survey.status, "problem": survey.problem, "width": survey.width_px, "height": survey.height_px}
    yield {"mpp": survey.mpp, "scale_doubt": survey.scale_doubt if survey.mpp else None, "scanner": survey.scanner}
    yield {"tissue_mm2": survey.tissue_mm2, "damaged_share": survey.damaged_share}


def _table(path: Path, options: ColumnOptions, against: Path | None) -> Facts:
    from slidesage.outcomes.filters import split_rows
    from slidesage.outcomes.notes import describe, notes_on
    from slidesage.outcomes.reading import read_patients, rows_by_patient
    from slidesage.outcomes.suggestions import read_outcome_table
    from slidesage.outcomes.tables import table_bytes
    from slidesage_cli.columns import choose_outcome, choose_patients, other_endpoints

    table = read_outcome_table(table_bytes(path), options.sheet)
    yield {"rows": len(table.rows), "columns": table.columns, "sheet": table.sheet, "sheets": table.sheets}
    mapping = choose_patients(table, options)
    yield {"patients": len(rows_by_patient(split_rows(table, mapping.where)[0], mapping.patient).keys() - {""})}
    mapping = choose_outcome(table, mapping, options)
    usable = (reading := read_patients(table, mapping)).usable
    yield {"read_as": describe(mapping), "usable_patients": len(usable)}
    if mapping.label:
        yield {"classes": Counter(sorted(one.label or "" for one in usable))}
    else:
        times = sorted(one.time or 0 for one in usable)
        spread = {"least": times[0], "median": median(times), "most": times[-1]} if times else None
        yield {"events": reading.events, "usable_events": sum(bool(one.event) for one in usable)}
        yield {"time_unit": mapping.time_unit, "times": spread}
    yield {"left_out": {one.patient: one.problem for one in reading.outcomes if one.problem}}
    yield {"notes": [*notes_on(table, mapping), *other_endpoints(table, mapping, options)]}
    if against:
        yield from _matches(against, reading.outcomes + reading.outside, by_column=mapping.slide is not None)


def _matches(folder: Path, outcomes: list[Outcome], by_column: bool) -> Facts:
    """By name alone: no slide is opened."""
    from slidesage.outcomes.roster import Candidate, draw_up
    from slidesage.slides.finding import name_of
    from slidesage_cli.input_folder import slides_and_features

    slides, features = slides_and_features(folder)
    names = [*map(name_of, slides), *(feature_name(file.name) for file in features)]
    roster = draw_up(outcomes, [Candidate(str(i), name, None) for i, name in enumerate(names)], by_column)
    without = {one.name for one in roster.patients_left_out} - {one.patient for one in outcomes if one.problem}
    yield {"matched_patients": len(roster.members), "matched_events": roster.events}
    yield {"matches": {slide.name: member.patient for member in roster.members for slide in member.slides}}
    yield {
        "slides_left_out": {one.name: one.reason for one in roster.slides_left_out},
        "without_slide": sorted(without),
    }


def _features(path: Path, layout: Layout) -> Facts:
    from slidesage.features.importing.convert import import_isolated

    with tempfile.TemporaryDirectory() as scratch:
        found = import_isolated(path, Path(scratch, "features.h5"), layout)
    yield {"patches": found.patches, "dimensions": found.dimensions, "tool": found.tool, "encoder": found.encoder}
    yield {"coordinates": found.unit, "patch_side": found.side}


def _annotations(path: Path) -> Facts:
    from slidesage.outlines.reading import read_drawing

    drawing = read_drawing(path)
    layers = dict.fromkeys(drawing.layers, 0)
    for outline in drawing.objects:
        layers[outline.label] += 1
    yield {"objects": len(drawing.objects), "format": drawing.format, "layers": layers}
    yield {"area_px2": round(sum(outline.shape.area for outline in drawing.objects), 1), "notes": list(drawing.notes)}


def _as_text(found: dict[str, Any]) -> str:
    lines = []
    for name, value in found.items():
        entries = [f"{key}: {one}" for key, one in value.items()] if isinstance(value, dict) else value
        if not isinstance(entries, list):
            entries = [] if value is None else [f"{value:,}" if isinstance(value, int) else value]
        if len(entries) > _MOST_LISTED:
            entries = [*entries[:_MOST_LISTED], f"and {len(entries) - _MOST_LISTED:,} more, which --json lists"]
        lines += [f"{'' if i else name.replace('_', ' '):<18}{entry}" for i, entry in enumerate(entries)]
    return "\n".join(lines)
