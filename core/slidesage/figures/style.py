"""The look that all charts share."""

import html
from dataclasses import dataclass
from typing import Any

FAVOURABLE, NEUTRAL, ADVERSE = "#2166ac", "#8a8f98", "#b2182b"
"""Blue to red from ColorBrewer's RdBu, which colour-blind readers can tell apart."""

TOWARDS_CLASS, AWAY_FROM_CLASS = "#762a83", "#1b7837"
"""From PRGn. A class is neither favourable nor adverse."""

_GRID = "rgba(128, 128, 128, 0.18)"

Trace = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    """A figure in Plotly's own JSON, with what a reader needs beside it."""

    title: str
    how_to_read: str
    data: list[Trace]
    layout: dict[str, Any]


def as_label(text: str) -> str:
    """Plotly reads markup in its labels. Users' text has none."""
    return html.escape(text, quote=False)


def layout(x: dict[str, Any], y: dict[str, Any], height: int, **rest: Any) -> dict[str, Any]:
    def axis(given: dict[str, Any]) -> dict[str, Any]:
        title = {"text": given.get("title"), "standoff": 10}
        return {"automargin": True, "fixedrange": True, "gridcolor": _GRID, "zeroline": False, **given, "title": title}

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
