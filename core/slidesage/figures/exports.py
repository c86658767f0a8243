"""Findings as files for other programs."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from slidesage.findings import RISK_GROUPS, Findings


def summary_json(findings: Findings) -> str:
    performance, roster = findings.measured.performance, findings.roster
    summary = {
        "patients": len(roster.members),
        "events": int(roster.survival.event.sum()),
        "slides": len(roster.slides),
        "c_index": vars(performance),
        "better_than_chance": performance.better_than_chance,
        "simulated": findings.simulated,
        "settings": findings.settings,
        "notes": findings.notes,
        "patients_left_out": [vars(left_out) for left_out in roster.patients_left_out],
        "slides_left_out": [vars(left_out) for left_out in roster.slides_left_out],
    }
    return json.dumps(summary, indent=2) + "\n"


def predictions_csv(findings: Findings) -> str:
    measured = findings.measured
    header = ["patient", "time", "event", "fold", "prognostic_score", "risk_percentile", "risk_group"]
    risk, group = measured.risk_percentile.tolist(), measured.risk_group
    rows = (
        [
            member.patient,
            member.time,
            int(member.event),
            measured.fold[i],
            measured.score[i],
            risk[i],
            RISK_GROUPS[group[i]],
            *(concept.scores[i] for concept in measured.concepts),
        ]
        for i, member in enumerate(findings.roster.members)
    )
    return _csv([*header, *(f"score: {concept.association.concept}" for concept in measured.concepts)], rows)


def concepts_csv(findings: Findings) -> str:
    beats_chance = str(findings.measured.performance.better_than_chance).lower()
    rows = (
        [*vars(concept.association).values(), concept.source, beats_chance] for concept in findings.measured.concepts
    )
    return _csv(["concept", "r", "ci_low", "ci_high", "p", "q", "source", "model_better_than_chance"], rows)


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in (header, *rows))
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
