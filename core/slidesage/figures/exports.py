"""Findings as files for other programs."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from slidesage.findings import Findings


def summary_json(findings: Findings) -> str:
    found, roster = findings.assessment, findings.roster
    performance = asdict(found.performance) if found.performance else None
    if found.classes:
        agreement = asdict(found.agreement) if found.agreement else {}
        measures = {
            "classes": found.classes,
            "explained_class": found.explained_class,
            "auroc": performance,
            **agreement,
        }
    else:
        measures = {"events": roster.events, "c_index": performance}
    summary = {
        "patients": len(roster.members),
        "slides": len(roster.slides),
        **measures,
        "better_than_chance": findings.better_than_chance,
        "simulated": findings.simulated,
        "first_look": findings.first_look,
        "settings": findings.settings,
        "notes": findings.notes,
        "patients_left_out": [asdict(left_out) for left_out in roster.patients_left_out],
        "slides_left_out": [asdict(left_out) for left_out in roster.slides_left_out],
    }
    return json.dumps(summary, indent=2) + "\n"


def predictions_csv(findings: Findings) -> str:
    rows = []
    for position, patient in enumerate(findings.patients):
        row = {name: value for name, value in asdict(patient).items() if value is not None and name != "probabilities"}
        row |= {name: int(row[name]) for name in ("event", "was_in_training") if name in row}
        row |= {
            f"probability: {c}": p
            for c, p in zip(findings.assessment.classes, patient.probabilities or [], strict=True)
        }
        rows.append(row | {f"score: {one.association.concept}": one.scores[position] for one in findings.concepts})
    return _csv(rows)


def concepts_csv(findings: Findings) -> str:
    tested = {True: "true", False: "false", None: "not tested"}[findings.better_than_chance]
    about = {"prediction": findings.assessment.explained_class or "longer survival", "model_better_than_chance": tested}
    return _csv([asdict(concept.association) | {"source": concept.source} | about for concept in findings.concepts])


def _csv(rows: Sequence[Mapping[str, object]]) -> str:
    text, lines = io.StringIO(), list[Iterable[object]]([rows[0].keys(), *(row.values() for row in rows)])
    csv.writer(text, lineterminator="\n").writerows([_inert(cell) for cell in line] for line in lines)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
