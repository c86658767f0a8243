"""The concept profile, and each concept against the prediction."""

from slidesage.concepts.profile import Association
from slidesage.figures.style import ADVERSE, FAVOURABLE, NEUTRAL, Chart, as_label, layout
from slidesage.findings import ConceptFinding, Findings


def format_p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"= {value:.3f}"


def describe(association: Association) -> str:
    a = association
    if a.r is None or a.q is None:
        return "not estimable: every patient has the same score"
    return f"r = {a.r:+.2f} ({a.ci_low:+.2f} to {a.ci_high:+.2f}), q {format_p(a.q)}".replace("-", "−")


def profile_chart(findings: Findings) -> Chart:
    """A point's `customdata` is its concept's position in the findings."""
    rows = [concept.association for concept in findings.measured.concepts]
    positions = list(range(len(rows)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [row.r or 0 for row in rows],
        "y": positions,
        "customdata": positions,
        "marker": {
            "color": [FAVOURABLE if (row.r or 0) > 0 else ADVERSE for row in rows],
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
    title = "← adverse      Spearman r with predicted survival      favourable →"
    x = {"title": title, "range": [-1, 1], "zeroline": True, "zerolinecolor": NEUTRAL}
    labels = [as_label(row.concept) for row in rows]
    y = {"tickvals": positions, "ticktext": labels, "showgrid": False, "range": [len(rows) - 0.4, -0.6]}
    margin = {"l": 10, "r": 84, "t": 10, "b": 10}
    reading = (
        "Blue concepts are more prominent, in the tissue that the model attends to, where it predicts longer survival; "
        "red ones where it predicts shorter. Lines are 95% intervals, and pale bars have q ≥ 0.05. This describes the "
        "model, not a cause, and concepts that look alike move together."
    )
    height = 80 + max(26 * len(rows), min(44 * len(rows), 280))
    return Chart(
        "Concept profile", reading, [bars], layout(x, y, height, margin=margin, annotations=q_values, hovermode="y")
    )


def scatter_chart(findings: Findings, concept: ConceptFinding) -> Chart:
    """A point's `customdata` is its patient's position in the roster."""
    risk = findings.measured.risk_percentile.round(1).tolist()
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": concept.scores,
        "y": risk,
        "customdata": list(range(len(risk))),
        "text": [as_label(member.patient) for member in findings.roster.members],
        "marker": {
            "color": risk,
            "colorscale": [[0, FAVOURABLE], [0.5, NEUTRAL], [1, ADVERSE]],
            "cmin": 0,
            "cmax": 100,
            "size": 8,
            "opacity": 0.8,
        },
        "hovertemplate": "%{text}<br>score %{x:.3f}, risk percentile %{y:.0f}<extra></extra>",
    }
    x, y = {"title": "Concept score in attended tissue"}, {"title": "Predicted risk (percentile)", "range": [-4, 104]}
    reading = (
        "Each point is a patient. A cloud that rises to the right is an adverse concept; one that falls is favourable."
    )
    return Chart(concept.association.concept, reading, [points], layout(x, y, 320))
