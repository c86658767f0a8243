"""One patient against the cohort."""

import numpy as np

from slidesage.figures.poles import poles_of, stamped
from slidesage.figures.style import ADVERSE, LEGEND, NEUTRAL, SERIES, Chart, as_label, by_row, height_for, layout
from slidesage.findings import Findings
from slidesage.resampling import FEWEST_PATIENTS, percentiles_within


def curve_chart(findings: Findings, patient: int) -> Chart | None:
    if not (curves := findings.assessment.curves):
        return None
    own, fold, observed = curves[patient], findings.assessment.fold, findings.roster.members[patient].observed
    traces = [{"name": "This patient", "y": own.surviving, "line": {"color": SERIES[0], "width": 2.5}}]
    alike = [curve.surviving for curve, its_fold in zip(curves, fold, strict=True) if its_fold == fold[patient]]
    if len(fold) >= FEWEST_PATIENTS:
        median = np.median(alike, axis=0).tolist()
        traces.append({"name": "The median patient", "y": median, "line": {"color": NEUTRAL, "dash": "dot"}})
    marks = []
    if findings.curves_fit_outcomes and observed.time is not None and observed.time <= own.time[-1]:
        line = {"color": ADVERSE if observed.event else NEUTRAL, "width": 1}
        label = {"text": "Event" if observed.event else "Last seen", "textposition": "start", "textangle": 0}
        marks = [
            {
                "type": "line",
                "x0": observed.time,
                "x1": observed.time,
                "y0": 0,
                "y1": 1,
                "line": line,
                "label": label | {"yanchor": "bottom", "xanchor": "left"},
            }
        ]
    unit = findings.curve_unit or (None if findings.curves_fit_outcomes else "the unit that the model was trained in")
    x = {"title": f"Time ({unit})" if unit else "Time", "rangemode": "tozero"}
    y = {"title": "Predicted to be without the event", "range": [0, 1.03], "tickformat": ".0%"}
    shared = {"type": "scatter", "mode": "lines+markers", "x": own.time, "hovertemplate": "%{y:.0%} at %{x:.4g}"}
    reading = (
        "The model predicts only at the points, and nothing past the last. See the calibration before taking these "
        "chances at their word."
    )
    frame = layout(x, y, 340, shapes=marks, **LEGEND)
    return stamped(Chart("Predicted curve", reading, [shared | trace for trace in traces], frame), findings)


def scores_chart(findings: Findings, patient: int) -> Chart | None:
    """A point's `customdata` is its concept's name."""
    concepts, poles = findings.concepts, poles_of(findings)
    if not concepts or len(findings.roster.members) < FEWEST_PATIENTS:
        return None
    scores = np.transpose([concept.scores for concept in concepts])
    own = (100 * percentiles_within(np.array(findings.assessment.fold), scores)[patient]).tolist()
    bars = {
        "type": "bar",
        "orientation": "h",
        "base": 50,
        "x": [value - 50 for value in own],
        "y": list(range(len(concepts))),
        "customdata": [concept.name for concept in concepts],
        "marker": {"color": [poles.colours[(concept.association.r or 0) > 0] for concept in concepts], "opacity": 0.85},
        "hovertext": [f"{as_label(c.name)}: percentile {value:.0f}" for c, value in zip(concepts, own, strict=True)],
        "hoverinfo": "text",
    }
    x = {"title": "← less than most     Percentile     more than most →", "range": [0, 100]}
    reading = (
        "How prominent each concept is in the tissue that the model attends to, against the other patients. The colour "
        "is the concept's side in the cohort's profile."
    )
    frame = layout(x, by_row([concept.name for concept in concepts]), height_for(len(concepts)))
    return stamped(Chart("Concepts against the cohort", reading, [bars], frame), findings)
