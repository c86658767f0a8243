"""The concept profile, and each concept against the prediction."""

import math

from slidesage.figures.numbers import NOT_ESTIMABLE, estimate_of, format_p, interval, ratio, signed_estimate
from slidesage.figures.poles import poles_of, stamped
from slidesage.figures.style import (
    INK,
    NEUTRAL,
    OF_PATIENTS,
    R_AXIS,
    Chart,
    Trace,
    as_label,
    axis,
    by_row,
    height_for,
    layout,
    whiskers,
    within_title,
)
from slidesage.findings import ConceptFinding, Findings
from slidesage.multiplicity import is_significant


def describe(concept: ConceptFinding) -> str:
    found = concept.association
    if found.p is None or found.q is None:
        return f"{NOT_ESTIMABLE}: too few patients, or all with the same score"
    return f"r = {signed_estimate(estimate_of(found))}, p {format_p(found.p)}, {_corrected(concept, found.q)}"


def concept_facts(findings: Findings, concept: ConceptFinding) -> list[str]:
    """What else there is to know of it, a sentence each."""
    folds, effect, (right, wrong) = len(set(findings.assessment.fold)), concept.outcome, concept.tally
    facts = []
    if effect and effect.q is not None:
        name, corrected = poles_of(findings).ratio, _corrected(concept, effect.q)
        facts.append(f"With the real outcome: {name} {ratio(effect)} per SD, {corrected}.")
    if folds > 1 and concept.association.r is not None:
        facts.append(f"The sign of r is the same in {concept.folds_agreeing} of {folds} folds.")
    groups = findings.structure.groups if findings.structure and concept.family == "dictionary" else []
    if twins := [name for g in groups if concept.name in g.concepts for name in g.concepts if name != concept.name]:
        facts.append(f"It cannot be told apart from {', '.join(twins)}.")
    if concept.background:
        facts.append(f"It comes from examples, and is relative to {concept.background}.")
    if concept.family == "tried":
        facts.append(f"It was tried after the run, so its p is corrected for every try so far ({findings.tries}).")
    if right or wrong:
        facts.append(f"Its patches were judged: {right} right and {wrong} wrong.")
    return facts


def profile_chart(findings: Findings, concepts: list[ConceptFinding], title: str = "Concept profile") -> Chart:
    """A point's `customdata` is its position in `concepts`."""
    poles, rows = poles_of(findings), [concept.association for concept in concepts]
    beside = any(concept.outcome for concept in concepts)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [row.r or 0 for row in rows],
        "marker": {
            "color": [poles.colours[(row.r or 0) > 0] for row in rows],
            "opacity": [0.9 if is_significant(row.q) else 0.3 for row in rows],
            "pattern": {"shape": ["/" if concept.family == "tried" else "" for concept in concepts], "solidity": 0.7},
        },
        "error_x": whiskers([interval(estimate_of(row)) for row in rows]),
        "hovertext": [f"{as_label(concept.name)}<br>{as_label(describe(concept))}" for concept in concepts],
    }
    end = 0.58 if beside else 0.86
    q_values = [
        {"text": NOT_ESTIMABLE if q is None else as_label(_corrected(concept, q)), "y": position}
        | {"xref": "paper", "x": end, "xanchor": "left", "showarrow": False, "font": {"size": 11, "color": INK}}
        for position, (concept, q) in enumerate((concept, concept.association.q) for concept in concepts)
    ]
    x, rest = R_AXIS | {"title": poles.axis_title, "domain": [0, end]}, {"annotations": q_values}
    reading = (
        f"Bars to the right are concepts that are more prominent, in the tissue that the model attends to, where it "
        f"predicts {poles.high}. That describes the model, not a cause. "
        f"{f'The points are the {poles.ratio} of each for the real outcome. ' * beside}"
        "Lines are 95% intervals, and what is pale has q ≥ 0.05."
    )
    traces, second = [bars, *([_outcomes(findings, concepts)] * beside)], _outcome_axis(findings, concepts)
    shared = {"y": list(range(len(rows))), "customdata": list(range(len(rows))), "hoverinfo": "text"}
    frame = layout(
        x, by_row(list(map(_label, concepts))), height_for(len(rows)), **rest, **({"xaxis2": second} if beside else {})
    )
    return stamped(Chart(title, reading, [trace | shared for trace in traces], frame), findings)


def _corrected(concept: ConceptFinding, value: float) -> str:
    return f"{'Holm p' if concept.family == 'tried' else 'q'} {format_p(value)}"


def _label(concept: ConceptFinding) -> str:
    right, wrong = concept.tally
    return concept.name + " (tried)" * (concept.family == "tried") + f"  ✓{right} ✗{wrong}" * bool(right or wrong)


def _outcomes(findings: Findings, concepts: list[ConceptFinding]) -> Trace:
    """On a logarithmic scale, with the same end to the right as the bars."""
    poles, effects, of_class = poles_of(findings), [c.outcome for c in concepts], bool(findings.assessment.classes)
    logs = [(math.log2(e.ratio), math.log2(e.ci_low), math.log2(e.ci_high)) if e else None for e in effects]
    return {
        "type": "scatter",
        "mode": "markers",
        "xaxis": "x2",
        "x": [one and one[0] for one in logs],
        "marker": {
            "size": 9,
            "color": [poles.colours[(e.ratio > 1) == of_class] if e else NEUTRAL for e in effects],
            "opacity": [1 if e and is_significant(e.q) else 0.3 for e in effects],
        },
        "error_x": whiskers(logs),
        "hovertext": [f"{as_label(c.name)}<br>{poles.ratio} {ratio(c.outcome)} per SD" for c in concepts],
    }


def _outcome_axis(findings: Findings, concepts: list[ConceptFinding]) -> Trace:
    ends = (abs(math.log2(end)) for c in concepts if c.outcome for end in (c.outcome.ci_low, c.outcome.ci_high))
    reach = min(4, math.ceil(max(ends, default=1)))
    side = 1.1 * reach * (1 if findings.assessment.classes else -1)
    ticks = {"tickvals": [-reach, 0, reach], "ticktext": [f"1/{2**reach}", "1", f"{2**reach}"]}
    title = f"Real outcome<br>{'OR' if findings.assessment.classes else 'HR'} per SD"
    return axis(R_AXIS | ticks | {"title": title, "range": [-side, side], "domain": [0.79, 1], "anchor": "y"})


def scatter_chart(findings: Findings, concept: ConceptFinding) -> Chart:
    percentile, colours = findings.assessment.percentile, poles_of(findings).colours
    if name := findings.assessment.explained_class:
        height, title = percentile, f"Probability of {within_title(name)}<br>(percentile)"
        reading = f"A cloud that rises to the right is a concept that the model takes as a sign of '{name}'."
    else:
        height, title, colours = [100 - value for value in percentile], "Predicted risk (percentile)", colours[::-1]
        reading = "A cloud that rises to the right is an adverse concept; one that falls is favourable."
    scale = [[0, colours[0]], [0.5, NEUTRAL], [1, colours[1]]]
    points = {
        **OF_PATIENTS,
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
    return stamped(Chart(concept.name, f"Each point is a patient. {reading}", [points], layout(x, y, 320)), findings)
