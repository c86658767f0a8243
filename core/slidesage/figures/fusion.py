"""How well each set of features predicts: the areas with their intervals, the curves, and Table 1."""

from dataclasses import asdict, astuple
from itertools import cycle
from typing import Any, Literal

from slidesage.figures.spreadsheets import Rows
from slidesage.figures.style import LEGEND, NEUTRAL, Chart, Trace, as_label, layout, whiskers
from slidesage.morphometry.comparison import FUSION, FUSION_OF_ALL, HANDCRAFTED, Comparison, Probe
from slidesage.morphometry.endpoints import Endpoint
from slidesage.morphometry.metrics import CURVE_AT, Classifier, Scored

Scheme = Literal["repeated", "leave_one_out"]

_OWN_COLOURS = {HANDCRAFTED: "#e69f00", FUSION: "#1c2429", FUSION_OF_ALL: "#8a8f98"}
_EMBEDDING_COLOURS = ("#009e73", "#cc79a7", "#56b4e9", "#762a83")
"""From Okabe and Ito, less the blue and the red that mean favourable and adverse."""
_CHANCE = {"color": NEUTRAL, "width": 1, "dash": "dot"}


def auroc_chart(comparison: Comparison) -> Chart:
    colours = _colours(comparison)
    rows = {name: row for row, name in enumerate(colours)}

    def marks(classifier: Classifier, symbol: str, shift: float) -> Trace:
        probes = [probe for probe in comparison.probes if probe.classifier == classifier]
        return {
            "type": "scatter",
            "mode": "markers",
            "name": classifier,
            "x": [probe.auroc.mean for probe in probes],
            "y": [rows[probe.features] + shift for probe in probes],
            "text": [f"{probe.auroc.low:.2f} to {probe.auroc.high:.2f}" for probe in probes],
            "error_x": whiskers([astuple(probe.auroc) for probe in probes], NEUTRAL),
            "marker": {"symbol": symbol, "size": 10, "color": _OWN_COLOURS[FUSION]},
            "hovertemplate": f"{classifier}: %{{x:.2f}} (%{{text}})<extra></extra>",
        }

    x = {"title": "AUROC", "range": [min(0.45, *(probe.auroc.low for probe in comparison.probes)) - 0.02, 1.02]}
    y = {"tickvals": list(rows.values()), "ticktext": [*map(as_label, rows)], "range": [len(rows) - 0.5, -0.5]}
    chance = {"type": "line", "x0": 0.5, "x1": 0.5, "yref": "paper", "y0": 0, "y1": 1, "line": _CHANCE}
    reading = (
        "The AUROC is how often a patient with the outcome is put above one without it, among patients whom the "
        "classifier never saw. Lines are 95% intervals. One that crosses the dotted line may be chance."
    )
    frame = layout(x, y | {"showgrid": False}, 110 + 48 * len(rows), shapes=[chance], **LEGEND)
    traces = [marks("Logistic regression", "circle", -0.14), marks("kNN", "diamond-open", 0.14)]
    return Chart("How well each predicts", reading, traces, frame)


def roc_chart(comparison: Comparison, classifier: Classifier, scheme: Scheme) -> Chart:
    traces = [
        _curve(probe, colour, [0, *CURVE_AT], [0, *scored.roc], scored.metrics.auroc)
        for probe, scored, colour in _shown(comparison, classifier, scheme)
    ]
    reading = "The nearer a curve comes to the top left corner, the better. The dotted line is chance."
    return Chart("ROC curves", reading, traces, _square("1 − specificity", "Sensitivity", 0, 1))


def precision_recall_chart(comparison: Comparison, classifier: Classifier, scheme: Scheme, endpoint: Endpoint) -> Chart:
    traces = [
        _curve(probe, colour, list(CURVE_AT), scored.precision_recall, scored.metrics.auprc)
        for probe, scored, colour in _shown(comparison, classifier, scheme)
    ]
    share = endpoint.count(True) / (endpoint.count(True) + endpoint.count(False))
    reading = f"Precision is the share of those flagged who have the outcome. Chance, dotted, is {share:.0%}."
    return Chart("Precision–recall curves", reading, traces, _square("Sensitivity", "Precision", share, share))


def metrics_rows(comparison: Comparison) -> Rows:
    """Table 1, with a row for each of its columns. Only repeated folds have an interval."""

    def row(probe: Probe, validation: str, scored: Scored, **more: float) -> dict[str, object]:
        numbers = {name: round(value, 4) for name, value in (asdict(scored.metrics) | more).items()}
        return {"features": probe.features, "classifier": probe.classifier, "validation": validation, **numbers}

    probes = comparison.probes
    return [
        *(row(p, "repeated folds", p.repeated, auroc_low=p.auroc.low, auroc_high=p.auroc.high) for p in probes),
        *(row(p, "leave-one-out", p.leave_one_out) for p in probes),
    ]


def _colours(comparison: Comparison) -> dict[str, str]:
    others = cycle(_EMBEDDING_COLOURS)
    names = dict.fromkeys(probe.features for probe in comparison.probes)
    return {name: _OWN_COLOURS.get(name) or next(others) for name in names}


def _shown(comparison: Comparison, classifier: Classifier, scheme: Scheme) -> list[tuple[Probe, Scored, str]]:
    colours = _colours(comparison)
    return [(p, getattr(p, scheme), colours[p.features]) for p in comparison.probes if p.classifier == classifier]


def _curve(probe: Probe, colour: str, x: list[float], y: list[float], area: float) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": f"{as_label(probe.features)} ({area:.2f})",
        "x": [round(float(value), 3) for value in x],
        "y": y,
        "line": {"color": colour, "width": 2.2},
        "hovertemplate": "%{y:.0%} at %{x:.0%}<extra></extra>",
    }


def _square(x: str, y: str, chance_from: float, chance_to: float) -> dict[str, Any]:
    shares = {"range": [-0.01, 1.02], "tickformat": ".0%"}
    chance = {"type": "line", "x0": 0, "x1": 1, "y0": chance_from, "y1": chance_to, "line": _CHANCE}
    return layout(shares | {"title": x}, shares | {"title": y}, 440, shapes=[chance], **LEGEND)
