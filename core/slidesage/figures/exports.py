"""Findings as files for other programs."""

import json
from dataclasses import asdict

from slidesage.figures.methods import methods_paragraph
from slidesage.figures.spreadsheets import Rows
from slidesage.findings import ConceptFinding, Findings
from slidesage.outcomes.regression import Effect
from slidesage.resampling import Estimate
from slidesage.scrutiny.added_value import SCORE
from slidesage.scrutiny.clinic import Clinic
from slidesage.scrutiny.shortcuts import Shortcut


def summary_json(findings: Findings, clinic: Clinic) -> str:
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
        "warnings": findings.warnings,
        "shortcuts": list(map(_shortcut_row, findings.shortcuts)),
        "explained_by_dictionary": findings.structure.explained if findings.structure else None,
        "mean_delta_abs_r": asdict(findings.sharpening) if findings.sharpening else None,
        "added_value": asdict(clinic.added_value) if clinic.added_value else None,
        "simulated": findings.simulated,
        "first_look": findings.first_look,
        "settings": findings.settings,
        "versions": findings.versions,
        "methods": methods_paragraph(findings),
        "notes": [*findings.notes, *clinic.problems],
        "patients_left_out": [asdict(left_out) for left_out in roster.patients_left_out],
        "slides_left_out": [asdict(left_out) for left_out in roster.slides_left_out],
    }
    return json.dumps(summary, indent=2) + "\n"


def tables(findings: Findings, clinic: Clinic) -> dict[str, Rows]:
    """Those that have rows, by name. Each that speaks of concepts says whether the model beats chance."""
    structure, calibration, roster = findings.structure, findings.calibration, findings.roster
    correlations = zip(structure.concepts, structure.correlation, strict=True) if structure else ()
    of_concepts: dict[str, Rows] = {
        "concepts": [concept_row(findings, concept) for concept in findings.concepts],
        "artefacts": [concept_row(findings, concept) for concept in findings.artefacts],
        "concept_correlations": [
            {"concept": name} | {f"r: {other}": r for other, r in zip(structure.concepts, row, strict=True)}
            for name, row in correlations
            if structure
        ],
        "subgroups": [
            {"column": clinic.subgroups_by, "value": group.name, "patients": group.patients}
            | {"concordance": group.concordance, **row}
            for group in clinic.subgroups
            for row in [*map(asdict, group.profile)] or [{}]
        ],
    }
    found: dict[str, Rows] = {
        "predictions": _predictions(findings),
        **{name: [{**row, **about_the_model(findings)} for row in rows] for name, rows in of_concepts.items()},
        "shortcuts": list(map(_shortcut_row, findings.shortcuts)),
        "covariates": [
            {"term": term.name, **_flat("without_", term.without), **_flat("with_model_", term.with_score)}
            | {"note": "Not widened for shared folds: see added_value." if term.name == SCORE else None}
            for term in (clinic.added_value.terms if clinic.added_value else [])
        ],
        "added_value": [
            {name: value for name, value in vars(added).items() if name not in ("terms", "gain")}
            | {"adds": added.adds, **_flat("gain_", added.gain)}
            for added in filter(None, [clinic.added_value])
        ],
        "calibration": [
            {"horizon": calibration.horizon, "patients": group.patients, "predicted": group.predicted}
            | _flat("observed_", group.observed)
            for group in (calibration.groups if calibration else [])
            if calibration
        ],
        "left_out": [
            {"kind": kind, **asdict(entry)}
            for kind, entries in (("patient", roster.patients_left_out), ("slide", roster.slides_left_out))
            for entry in entries
        ],
        "inputs": list(map(asdict, findings.inputs)),
    }
    return {name: rows for name, rows in found.items() if rows}


def concept_row(findings: Findings, concept: ConceptFinding) -> dict[str, object]:
    groups = findings.structure.groups if findings.structure and concept.family == "dictionary" else []
    group = next((group for group in groups if concept.name in group.concepts), None)
    return {
        **asdict(concept.association),
        "source": concept.source,
        "background": concept.background,
        "family": concept.family,
        "correction": "Holm" if concept.family == "tried" else "Benjamini-Hochberg",
        "folds_agreeing": concept.folds_agreeing,
        **_flat("outcome_", concept.outcome),
        **_flat("uniform_r_", concept.uniform),
        **_flat("delta_abs_r_", concept.sharpening),
        "own_part": group.own[group.concepts.index(concept.name)] if group else None,
        "near_duplicates": "; ".join(name for name in group.concepts if name != concept.name) if group else None,
        **dict(zip(("marked_right", "marked_wrong"), concept.tally, strict=True)),
    }


def about_the_model(findings: Findings) -> dict[str, object]:
    tested = {True: "true", False: "false", None: "not tested"}[findings.better_than_chance]
    return {"prediction": findings.assessment.explained_class or "longer survival", "model_better_than_chance": tested}


def _predictions(findings: Findings) -> Rows:
    rows = []
    for position, patient in enumerate(findings.patients):
        row = {name: value for name, value in vars(patient).items() if value is not None and name != "probabilities"}
        row |= {name: int(row[name]) for name in ("event", "was_in_training") if name in row}
        chances = zip(findings.assessment.classes, patient.probabilities or [], strict=True)
        row |= {f"probability: {name}": chance for name, chance in chances}
        rows.append(row | {f"score: {concept.name}": concept.scores[position] for concept in findings.concepts})
    return rows


def _shortcut_row(shortcut: Shortcut) -> dict[str, object]:
    return vars(shortcut) | {"factor": shortcut.factor.name, "flagged": shortcut.flagged}


def _flat(prefix: str, numbers: Effect | Estimate | None) -> dict[str, object]:
    fields = vars(numbers).items() if numbers else ()
    return {(prefix + name).removesuffix("_value"): value for name, value in fields if value is not None}
