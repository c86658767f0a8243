"""The look that all charts share."""

import html
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

FAVOURABLE, NEUTRAL, ADVERSE = "#2166ac", "#8a8f98", "#b2182b"
"""Blue to red from ColorBrewer's RdBu, which colour-blind readers can tell apart."""

TOWARDS_CLASS, AWAY_FROM_CLASS = "#762a83", "#1b7837"
"""From PRGn. A class is neither favourable nor adverse."""

INK = "#555b63"
SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")
"""Okabe and Ito's, for series that are neither good nor bad."""

LEGEND = {"showlegend": True, "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}}
R_AXIS = {"range": [-1.02, 1.02], "zeroline": True, "zerolinecolor": NEUTRAL}

OF_PATIENTS = {"meta": "patients"}
"""Marks a trace whose points are patients, with their positions in the roster as `customdata`. They can be selected."""

_LABEL_CHARACTERS = 40
_IN_TITLE_CHARACTERS = 16
_GRID = "rgba(128, 128, 128, 0.18)"

Trace = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    """A figure in Plotly's own JSON, with what a reader needs beside it."""

    title: str
    how_to_read: str
    data: list[Trace]
    layout: dict[str, Any]
    caveat: str | None = None
    """To be shown on its face, wherever it goes."""
    origin: str = ""
    """What it is of, for when it leaves the page as a file."""
    groups: dict[str, list[int]] = field(default_factory=dict)
    """Patients by their positions in the roster. A curve or a cell stands for the group that its `customdata` names."""


@dataclass(frozen=True)
class Table:
    """For reading. The same numbers are exported in full."""

    title: str
    how_to_read: str
    columns: list[str]
    rows: list[list[str]]
    caveat: str | None = None


Panel = Chart | Table


def as_label(text: str) -> str:
    """Plotly reads markup in its labels. Users' text has none."""
    return html.escape(text, quote=False)


def within_title(name: str) -> str:
    """An axis's title has one line, and more to say than the name."""
    return as_label(name if len(name) <= _IN_TITLE_CHARACTERS else f"{name[: _IN_TITLE_CHARACTERS - 1].rstrip()}…")


def labelled(labels: Sequence[str], width: int = _LABEL_CHARACTERS, lines: int = 2) -> dict[str, Any]:
    """An axis with these labels at 0, 1, 2 and so on."""
    wrapped = (textwrap.wrap(label, width, max_lines=lines, placeholder="…") for label in labels)
    texts = ["<br>".join(map(as_label, label)) for label in wrapped]
    return {"tickvals": list(range(len(labels))), "ticktext": texts, "showgrid": False}


def by_row(labels: Sequence[str]) -> dict[str, Any]:
    """From the top down."""
    return labelled(labels) | {"range": [len(labels) - 0.4, -0.6]}


def height_for(rows: int) -> int:
    return 90 + max(26 * rows, min(44 * rows, 260))


def whiskers(intervals: Sequence[tuple[float, float, float] | None], colour: str = INK) -> dict[str, Any]:
    """Error bars from each value, its low end and its high end."""
    above, below = ([abs(one[end] - one[0]) if one else 0 for one in intervals] for end in (2, 1))
    return {"array": above, "arrayminus": below, "color": colour, "thickness": 1.3, "width": 3}


def axis(given: dict[str, Any]) -> dict[str, Any]:
    title = {"text": given.get("title"), "standoff": 10, "font": {"size": 13}}
    usual = {"automargin": True, "fixedrange": True, "gridcolor": _GRID, "zeroline": False, "ticklabelstandoff": 4}
    return usual | given | {"title": title}


def layout(x: dict[str, Any], y: dict[str, Any], height: int, **rest: Any) -> dict[str, Any]:
    return {
        "xaxis": axis(x),
        "yaxis": axis(y),
        "height": height,
        "margin": {"l": 10, "r": 14, "t": 28, "b": 10},
        "font": {"family": "system-ui, sans-serif", "size": 13},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hovermode": "closest",
        "showlegend": False,
        **rest,
    }
