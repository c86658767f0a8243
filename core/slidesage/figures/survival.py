"""Kaplan–Meier curves. They carry no p-value: between cross-validated groups, a log-rank test fires too often."""

import numpy as np

from slidesage.figures.style import ADVERSE, FAVOURABLE, LEGEND, NEUTRAL, Chart, Trace, layout
from slidesage.findings import RISK_GROUPS, Findings
from slidesage.outcomes.mapping import TimeUnit
from slidesage.outcomes.survival import Survival, kaplan_meier

_STEPS = "Each step down is an event, and each tick is a patient whose follow-up ended without one."


def cohort_curve(survival: Survival, unit: TimeUnit | None) -> Chart:
    reading = f"{_STEPS} If the curve falls much further or less far than you expect, check the event values."
    return _chart("Kaplan–Meier curve", reading, _curve("All patients", survival, FAVOURABLE), unit)


def risk_group_curves(findings: Findings) -> Chart:
    new = [patient for patient in findings.patients if not patient.was_in_training]
    survival = Survival(np.array([p.time for p in new], float), np.array([p.event for p in new], bool))
    group = np.array([patient.risk_group for patient in new])
    traces = [
        trace
        for name, colour in zip(RISK_GROUPS, (FAVOURABLE, NEUTRAL, ADVERSE), strict=True)
        if (group == name).any()
        for trace in _curve(f"{name.capitalize()} risk", survival[group == name], colour)
    ]
    cut = "cut where the training cohort's thirds lie" if findings.development else "in thirds"
    reading = f"Patients by the risk that a model which never saw them predicted, {cut}. {_STEPS}"
    return _chart("Survival by risk group", reading, traces, findings.time_unit)


def _chart(title: str, reading: str, traces: list[Trace], unit: TimeUnit | None) -> Chart:
    x = {"title": f"Time ({unit})" if unit else "Time", "rangemode": "tozero"}
    y = {"title": "Without the event", "range": [0, 1.03], "tickformat": ".0%"}
    return Chart(title, reading, traces, layout(x, y, 360, **LEGEND))


def _curve(name: str, survival: Survival, colour: str) -> list[Trace]:
    curve = kaplan_meier(survival)
    shared = {"type": "scatter", "legendgroup": name}
    steps = {
        "name": f"{name} ({len(survival):,}; {survival.event.sum():,} events)",
        "x": np.r_[0, curve.time].tolist(),
        "y": np.r_[1, curve.surviving].tolist(),
        "customdata": np.r_[len(survival), curve.at_risk].tolist(),
        "mode": "lines",
        "line": {"shape": "hv", "color": colour, "width": 2.2},
        "hovertemplate": f"{name}: %{{y:.0%}} at %{{x}}, with %{{customdata}} at risk<extra></extra>",
    }
    ticks = {
        "x": curve.time[curve.censored > 0].tolist(),
        "y": curve.surviving[curve.censored > 0].tolist(),
        "mode": "markers",
        "marker": {"symbol": "line-ns-open", "color": colour, "size": 7},
        "showlegend": False,
        "hoverinfo": "skip",
    }
    return [shared | steps, shared | ticks]
