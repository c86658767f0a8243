"""Several profiles in one chart."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from slidesage.concepts.profile import Association
from slidesage.figures.numbers import estimate_of, interval, signed, signed_estimate
from slidesage.figures.poles import Poles
from slidesage.figures.style import LEGEND, R_AXIS, SERIES, Chart, as_label, by_row, height_for, layout, whiskers
from slidesage.multiplicity import is_significant

Profiles = Mapping[str, Sequence[Association]]


def profiles_chart(title: str, reading: str, concepts: Sequence[str], profiles: Profiles, poles: Poles) -> Chart:
    """A few, as points with their intervals."""
    traces = []
    for number, ((name, rows), colour) in enumerate(zip(_aligned(concepts, profiles).items(), cycle(SERIES))):
        estimates, offset = list(map(estimate_of, rows)), 0.7 * ((number + 0.5) / len(profiles) - 0.5)
        points = {"x": [row.r for row in rows], "y": [row + offset for row in range(len(rows))]}
        texts = [f"{as_label(row.concept)}<br>r = {signed_estimate(estimate_of(row))}" for row in rows]
        traces.append(
            {"type": "scatter", "mode": "markers", "name": as_label(name), "marker": {"color": colour, "size": 8}}
            | {"error_x": whiskers(list(map(interval, estimates)), colour) | {"width": 0}, "customdata": list(concepts)}
            | {"hovertext": texts, "hoverinfo": "text", **points}
        )
    x = R_AXIS | {"title": poles.axis_title}
    return Chart(title, reading, traces, layout(x, by_row(concepts), height_for(len(concepts)) + 40, **LEGEND))


def profiles_heatmap(title: str, reading: str, concepts: Sequence[str], profiles: Profiles, poles: Poles) -> Chart:
    """Many, as the columns of the paper's Fig. 2. A cell's `customdata` is its profile's position and its concept."""
    rows = list(zip(*_aligned(concepts, profiles).values(), strict=True))

    def text(cell: Association) -> str:
        return "" if cell.r is None else signed(cell.r) + "*" * (is_significant(cell.p) + is_significant(cell.q))

    def described(profile: str, cell: Association) -> str:
        return f"{as_label(cell.concept)} in {as_label(profile)}<br>r = {signed_estimate(estimate_of(cell))}"

    cells = {
        "type": "heatmap",
        "z": [[cell.r for cell in row] for row in rows],
        "text": [list(map(text, row)) for row in rows],
        "customdata": [[(column, cell.concept) for column, cell in enumerate(row)] for row in rows],
        "hovertext": [list(map(described, profiles, row)) for row in rows],
        "hoverinfo": "text",
        "texttemplate": "%{text}",
        "textfont": {"size": 12},
        "colorscale": poles.scale,
        "colorbar": {
            "thickness": 10,
            "outlinewidth": 0,
            "tickvals": [-1, 0, 1],
            "ticktext": [poles.names[0], "0", poles.names[1]],
        },
        "zmin": -1,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
    }
    labels = [as_label(name).replace(" (", "<br>(") for name in profiles]
    x = {"tickvals": list(range(len(profiles))), "ticktext": labels, "side": "top", "showgrid": False}
    reading += " One star is p < 0.05, as in the SAGE paper, and two are q < 0.05."
    return Chart(title, reading, [cells], layout(x, by_row(concepts), height_for(len(concepts))))


def _aligned(concepts: Sequence[str], profiles: Profiles) -> dict[str, list[Association]]:
    by_concept = {name: {row.concept: row for row in rows} for name, rows in profiles.items()}
    return {
        name: [rows.get(concept, Association(concept)) for concept in concepts] for name, rows in by_concept.items()
    }
