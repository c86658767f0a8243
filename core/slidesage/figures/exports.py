"""Findings as files for other programs."""

import json
from dataclasses import asdict

from slidesage.figures.spreadsheets import as_csv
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


def predictions_csv(findings: Findings) -> bytes:
    rows = []
    for position, patient in enumerate(findings.patients):
        row = {name: value for name, value in asdict(patient).items() if value is not None and name != "probabilities"}
        row |= {name: int(row[name]) for name in ("event", "was_in_training") if name in row}
        row |= {
            f"probability: {c}": p
            for c, p in zip(findings.assessment.classes, patient.probabilities or [], strict=True)
        }
        rows.append(row | {f"score: {one.association.concept}": one.scores[position] for one in findings.concepts})
    return as_csv(rows)


def concepts_csv(findings: Findings) -> bytes:
    tested = {True: "true", False: "false", None: "not tested"}[findings.better_than_chance]
    about = {"prediction": findings.assessment.explained_class or "longer survival", "model_better_than_chance": tested}
    return as_csv([asdict(concept.association) | {"source": concept.source} | about for concept in findings.concepts])
