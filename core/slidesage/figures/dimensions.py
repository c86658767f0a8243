"""What an embedding's dimensions measure: the paper's Fig. 3, the ranking, and one pair as a scatter."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.figures.style import AWAY_FROM_CLASS, INK, NEUTRAL, TOWARDS_CLASS, Chart, as_label, layout
from slidesage.morphometry.aggregation import Column
from slidesage.morphometry.correlation import Cutoffs, top_dimensions
from slidesage.morphometry.explanation import Explanation, RankedDimension
from slidesage.morphometry.features import FAMILIES
from slidesage.outlines.classes import class_title

Grouping = Literal["feature type", "structure"]

SHOWN = 20
_SAGE = "#1d6f61"
_RULE = {"color": INK, "width": 1}
_GROUP_OF: dict[Grouping, Callable[[Column], str]] = {
    "feature type": lambda column: FAMILIES[column.feature.family] if column.feature else "Other",
    "structure": lambda column: class_title(column.structure) if column.structure else "Other",
}


def heatmap(explanation: Explanation, cutoffs: Cutoffs, by: Grouping) -> Chart | None:
    """The top dimensions against the features that they go with most. None where no pair passes."""
    sparse, columns = explanation.correlations.sparse(cutoffs), explanation.handcrafted.columns
    if not len(top := top_dimensions(sparse, min(SHOWN, cutoffs.top))):
        return None
    dimensions = top[_alike_together(np.abs(sparse[top]))]
    r, features = sparse[dimensions], top_dimensions(sparse[dimensions].T, SHOWN)
    groups: dict[str, list[int]] = defaultdict(list)
    for feature, column in enumerate(columns):
        groups[_GROUP_OF[by](column)].append(feature)

    rows: list[tuple[str, Integers]] = []
    for group, members in sorted(groups.items(), key=lambda item: -np.abs(r[:, item[1]]).max()):
        rows.append((f"<b>{as_label(group)}</b>", np.array(members)[np.abs(r[:, members]).argmax(axis=1)]))
        rows += [(as_label(columns[f].title), np.full(len(r), f)) for f in features if f in members]
    values, patients = [r[np.arange(len(r)), shown] for _, shown in rows], explanation.correlations.patients

    def described(value: float, feature: int) -> str:
        return f"r = {value:.2f}, in {patients[feature]} patients<br>{as_label(columns[feature].title)}"

    cells = {
        "type": "heatmap",
        "z": np.round(values, 3).tolist(),
        "text": [
            [described(value, feature) if value else "does not pass" for value, feature in zip(row, shown, strict=True)]
            for row, (_, shown) in zip(values, rows, strict=True)
        ],
        "customdata": [dimensions.tolist()] * len(rows),
        "colorscale": [[0, AWAY_FROM_CLASS], [0.5, "#ffffff"], [1, TOWARDS_CLASS]],
        "zmin": -1,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "colorbar": {"title": {"text": "r"}, "thickness": 12, "len": 200, "lenmode": "pixels", "outlinewidth": 0},
        "hovertemplate": "Dimension %{customdata}: %{text}<extra></extra>",
    }
    x = _ticks([*map(str, dimensions)]) | {"title": "Dimension", "side": "top"}
    y = _ticks([title for title, _ in rows]) | {"autorange": "reversed"}
    rules = [
        {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": n - 0.5, "y1": n - 0.5, "line": _RULE}
        for n, (title, _) in enumerate(rows)
        if title.startswith("<b>")
    ]
    reading = (
        "Purple dimensions rise with a feature, green ones fall, and blank pairs do not pass. A bold row has the "
        f"strongest correlation in that whole {by}. Click a column to see what the dimension looks like."
    )
    return Chart(f"Top dimensions by {by}", reading, [cells], layout(x, y, 100 + 22 * len(rows), shapes=rules))


def relevance_chart(ranked: Sequence[RankedDimension], outcome: str) -> Chart:
    shown = [one for one in ranked if one.r is not None and one.auroc is not None]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": [abs(one.r or 0) for one in shown],
        "y": [one.auroc for one in shown],
        "text": [as_label(one.feature or "") for one in shown],
        "customdata": [one.dimension for one in shown],
        "marker": {"size": 7, "opacity": 0.7, "color": [_SAGE if one.kept else NEUTRAL for one in shown]},
        "hovertemplate": "Dimension %{customdata}: AUROC %{y:.2f}<br>|r| = %{x:.2f} with %{text}<extra></extra>",
    }
    x, y = {"title": "Strongest |r| with a feature", "range": [0, 1.02]}, {"title": "AUROC alone", "range": [0, 1]}
    chance = {"type": "line", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5, "line": _RULE | {"dash": "dot"}}
    reading = (
        f"Each dot is a dimension, green if it is kept. Those to the right are well explained. Those far from the "
        f"dotted line go with “{outcome}”: above it they are higher in such patients, and below it lower."
    )
    return Chart("Explainability and relevance", reading, [dots], layout(x, y, 400, shapes=[chance]))


def pair_chart(patients: Sequence[str], column: Column, measured: Floats, title: str, values: Floats) -> Chart:
    """A handcrafted feature against a dimension or a score. A dot's `customdata` is its patient's position."""
    having = np.flatnonzero(~np.isnan(measured))
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": measured[having].tolist(),
        "y": values[having].tolist(),
        "text": [as_label(patients[patient]) for patient in having.tolist()],
        "customdata": having.tolist(),
        "marker": {"size": 8, "opacity": 0.75, "color": _SAGE},
        "hovertemplate": "%{text}: %{x:.3g}, %{y:.3g}<extra></extra>",
    }
    unit = f" ({column.feature.unit})" if column.feature and column.feature.unit else ""
    reading = "Each dot is a patient; click one to see the slide. A trend that rests on a few dots may be chance."
    frame = layout({"title": as_label(column.title + unit)}, {"title": as_label(title)}, 340)
    return Chart(f"{title} against {column.title}", reading, [dots], frame)


def _ticks(labels: list[str]) -> dict[str, object]:
    return {"tickvals": list(range(len(labels))), "ticktext": labels, "showgrid": False, "tickfont": {"size": 12}}


def _alike_together(profiles: Floats) -> Integers:
    """The order of the leaves under average linkage."""
    from scipy.cluster import hierarchy

    if len(profiles) < 3:
        return np.arange(len(profiles))
    return np.asarray(hierarchy.leaves_list(hierarchy.linkage(profiles, "average", optimal_ordering=True)))
