"""Kaplan–Meier curves. They carry no p-value: between cross-validated groups, a log-rank test fires too often."""

from dataclasses import replace

import numpy as np

from slidesage.figures.style import ADVERSE, FAVOURABLE, LEGEND, NEUTRAL, OF_PATIENTS, Chart, Trace, layout
from slidesage.findings import RISK_GROUPS, Findings
from slidesage.outcomes.mapping import TimeUnit
from slidesage.outcomes.survival import Survival, kaplan_meier

_STEPS = "Each step down is an event, and each tick is a patient whose follow-up ended without one."


def cohort_curve(survival: Survival, unit: TimeUnit | None) -> Chart:
    reading = f"{_STEPS} If the curve falls much further or less far than you expect, check the event values."
    return _chart("Kaplan–Meier curve", reading, _curve("All patients", survival, FAVOURABLE), unit)


def risk_group_curves(findings: Findings) -> Chart:
    patients, traces, groups = findings.patients, list[Trace](), {}
    survival = Survival(np.array([p.time for p in patients], float), np.array([p.event for p in patients], bool))
    for group, colour in zip(RISK_GROUPS, (FAVOURABLE, NEUTRAL, ADVERSE), strict=True):
        if members := [i for i, p in enumerate(patients) if p.risk_group == group and not p.was_in_training]:
            name, theirs = f"{group.capitalize()} risk", survival[np.array(members)]
            traces += [*_curve(name, theirs, colour), _ends(theirs, members, colour)]
            groups[name] = members
    cut = "cut where the training cohort's thirds lie" if findings.development else "in thirds"
    reading = f"Patients by the risk that a model which never saw them predicted, {cut}. {_STEPS}"
    return replace(_chart("Survival by risk group", reading, traces, findings.time_unit), groups=groups)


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
        "text": np.r_[len(survival), curve.at_risk].tolist(),
        "customdata": [name] * (len(curve.time) + 1),
        "mode": "lines",
        "line": {"shape": "hv", "color": colour, "width": 2.2},
        "hovertemplate": f"{name}: %{{y:.0%}} at %{{x}}, with %{{text}} at risk<extra></extra>",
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


def _ends(survival: Survival, patients: list[int], colour: str) -> Trace:
    """Where on the curve each patient's follow-up ends. They are seen only while selected."""
    curve = kaplan_meier(survival)
    return OF_PATIENTS | {
        "type": "scatter",
        "mode": "markers",
        "x": survival.time.tolist(),
        "y": curve.surviving[np.searchsorted(curve.time, survival.time)].tolist(),
        "customdata": patients,
        "marker": {"color": colour, "size": 8, "opacity": 0},
        "showlegend": False,
        "hoverinfo": "skip",
    }
