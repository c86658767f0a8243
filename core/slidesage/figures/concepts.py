"""The concept profile, and each concept against the prediction."""

from dataclasses import dataclass

from slidesage.concepts.profile import Association
from slidesage.figures.style import (
    ADVERSE,
    AWAY_FROM_CLASS,
    FAVOURABLE,
    NEUTRAL,
    TOWARDS_CLASS,
    Chart,
    as_label,
    layout,
)
from slidesage.findings import ConceptFinding, Findings


def format_p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"= {value:.3f}"


def describe(association: Association) -> str:
    a = association
    if a.r is None or a.q is None:
        return "not estimable: too few patients, or all with the same score"
    return f"r = {a.r:+.2f} ({a.ci_low:+.2f} to {a.ci_high:+.2f}), q {format_p(a.q)}".replace("-", "−")


@dataclass(frozen=True)
class _Poles:
    """The two ends of the prediction, the low one first."""

    names: tuple[str, str]
    colours: tuple[str, str]
    high: str


def _poles(findings: Findings) -> _Poles:
    if name := findings.assessment.explained_class:
        return _Poles((f"not {as_label(name)}", as_label(name)), (AWAY_FROM_CLASS, TOWARDS_CLASS), f"'{name}'")
    return _Poles(("adverse", "favourable"), (ADVERSE, FAVOURABLE), "longer survival")


def profile_chart(findings: Findings) -> Chart:
    """A point's `customdata` is its concept's position in the findings."""
    rows = [concept.association for concept in findings.concepts]
    poles, positions = _poles(findings), list(range(len(rows)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [row.r or 0 for row in rows],
        "y": positions,
        "customdata": positions,
        "marker": {
            "color": [poles.colours[(row.r or 0) > 0] for row in rows],
            "opacity": [0.9 if row.q is not None and row.q < 0.05 else 0.3 for row in rows],
        },
        "error_x": {
            "array": [(row.ci_high or 0) - (row.r or 0) for row in rows],
            "arrayminus": [(row.r or 0) - (row.ci_low or 0) for row in rows],
            "color": "#555b63",
            "thickness": 1.3,
            "width": 3,
        },
        "hovertext": [f"{as_label(row.concept)}<br>{describe(row)}" for row in rows],
        "hoverinfo": "text",
    }
    q_values = [
        {"text": "not estimable" if row.q is None else f"q {as_label(format_p(row.q))}", "y": position}
        | {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False, "font": {"size": 11, "color": NEUTRAL}}
        for position, row in enumerate(rows)
    ]
    title = f"← {poles.names[0]}      Spearman r      {poles.names[1]} →"
    x = {"title": title, "range": [-1, 1], "zeroline": True, "zerolinecolor": NEUTRAL}
    labels = [as_label(row.concept) for row in rows]
    y = {"tickvals": positions, "ticktext": labels, "showgrid": False, "range": [len(rows) - 0.4, -0.6]}
    margin = {"l": 10, "r": 84, "t": 10, "b": 10}
    reading = (
        f"Bars to the right are concepts that are more prominent, in the tissue that the model attends to, where it "
        f"predicts {poles.high}; bars to the left, where it does not. Lines are 95% intervals, and pale bars have "
        "q ≥ 0.05. This describes the model, not a cause, and concepts that look alike move together."
    )
    height = 80 + max(26 * len(rows), min(44 * len(rows), 280))
    return Chart(
        "Concept profile", reading, [bars], layout(x, y, height, margin=margin, annotations=q_values, hovermode="y")
    )


def scatter_chart(findings: Findings, concept: ConceptFinding) -> Chart:
    """A point's `customdata` is its patient's position in the roster."""
    percentile, colours = findings.assessment.percentile, _poles(findings).colours
    if name := findings.assessment.explained_class:
        height, title = percentile, f"Probability of {as_label(name)} (percentile)"
        reading = f"A cloud that rises to the right is a concept that the model takes as a sign of '{name}'."
    else:
        height, title, colours = [100 - value for value in percentile], "Predicted risk (percentile)", colours[::-1]
        reading = "A cloud that rises to the right is an adverse concept; one that falls is favourable."
    scale = [[0, colours[0]], [0.5, NEUTRAL], [1, colours[1]]]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": concept.scores,
        "y": height,
        "customdata": list(range(len(height))),
        "text": [as_label(member.patient) for member in findings.roster.members],
        "marker": {"color": height, "colorscale": scale, "cmin": 0, "cmax": 100, "size": 8, "opacity": 0.8},
        "hovertemplate": "%{text}<br>score %{x:.3f}, percentile %{y:.0f}<extra></extra>",
    }
    x, y = {"title": "Concept score in attended tissue"}, {"title": title, "range": [-4, 104]}
    return Chart(concept.association.concept, f"Each point is a patient. {reading}", [points], layout(x, y, 320))
