"""A finished fusion study as files."""

import json
from collections.abc import Callable
from dataclasses import asdict

import numpy as np

from slidesage.figures.fusion import metrics_rows
from slidesage.figures.spreadsheets import Rows, as_csv
from slidesage.morphometry.comparison import Comparison
from slidesage.morphometry.correlation import Cutoffs
from slidesage.morphometry.endpoints import Endpoint
from slidesage.morphometry.explanation import rounded
from slidesage_backend.fusions.results import FusionResults
from slidesage_backend.morphometry.service import stored_table

NAMES = ("summary.json", "dimensions.csv", "correlations.csv", "metrics.csv", "predictions.csv")


def downloads(results: FusionResults, cutoffs: Cutoffs) -> dict[str, Callable[[], bytes]]:
    """How to make each file that there is, by its name."""
    made: dict[str, Callable[[], bytes]] = {"summary.json": lambda: _summary(results, cutoffs)}
    if results.result.embeddings:
        made["dimensions.csv"] = lambda: as_csv(_dimensions(results, cutoffs))
        made["correlations.csv"] = lambda: as_csv(_pairs(results, cutoffs) or [{"embedding": None}])
    if (comparison := results.comparison) and (endpoint := results.endpoint):
        made["metrics.csv"] = lambda: as_csv(metrics_rows(comparison))
        made["predictions.csv"] = lambda: as_csv(_predictions(results, comparison, endpoint))
    return made


def _dimensions(results: FusionResults, cutoffs: Cutoffs) -> Rows:
    return [
        {"embedding": title, **asdict(one)} for title, e in results.explanations.items() for one in e.ranked(cutoffs)
    ]


def _pairs(results: FusionResults, cutoffs: Cutoffs) -> Rows:
    rows: list[dict[str, object]] = []
    for title, explanation in results.explanations.items():
        found, p = explanation.correlations, explanation.correlations.p
        for d, f in np.argwhere(found.passing(cutoffs)).tolist():
            numbers = {"r": rounded(found.r[d, f]), "p": rounded(p[d, f]), "patients": int(found.patients[f])}
            rows.append({"embedding": title, "dimension": d, "feature": results.handcrafted.columns[f].name, **numbers})
    return rows


def _predictions(results: FusionResults, comparison: Comparison, endpoint: Endpoint) -> Rows:
    known = [
        (patient, yes) for patient, yes in zip(results.patients, endpoint.positive, strict=True) if yes is not None
    ]
    return [
        {"patient": patient, "outcome": int(yes)}
        | {f"{probe.features}: {probe.classifier}": rounded(probe.probabilities[row]) for probe in comparison.probes}
        for row, (patient, yes) in enumerate(known)
    ]


def _summary(results: FusionResults, cutoffs: Cutoffs) -> bytes:
    roster = results.result.roster
    pairs = {title: explanation.pairs(cutoffs) for title, explanation in results.explanations.items()}
    summary: dict[str, object] = {
        "patients": len(roster.members),
        "handcrafted_features": len(results.handcrafted.columns),
        "definition": stored_table(results.site, results.result.recipe.table).definition,
        "pairs": {title: {"passing": n, "passing_by_chance": round(chance, 1)} for title, (n, chance) in pairs.items()},
        "cutoffs": asdict(cutoffs),
    }
    if (comparison := results.comparison) and (endpoint := results.endpoint):
        summary |= {
            "outcome": endpoint.title,
            "positive": endpoint.count(True),
            "negative": endpoint.count(False),
            "censored_earlier": endpoint.count(None),
            "fusion_helps": comparison.fusion_helps,
            "verdict": comparison.verdict,
            "metrics": metrics_rows(comparison),
            "gains": [asdict(gain) for gain in comparison.gains],
            "dimensions_kept": comparison.kept,
        }
    summary |= {
        "settings": results.result.recipe.settings.model_dump(mode="json", exclude={"table", "embeddings"}),
        "notes": results.notes,
        "patients_left_out": [asdict(one) for one in roster.patients_left_out],
        "slides_left_out": [asdict(one) for one in roster.slides_left_out],
    }
    return json.dumps(summary, indent=2, ensure_ascii=False).encode()
