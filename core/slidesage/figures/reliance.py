"""What lies behind the profile: how much it explains, which concepts move together, and what attention adds."""

from collections.abc import Sequence

from slidesage.concepts.structure import NEAR_DUPLICATE, Structure
from slidesage.figures.numbers import estimate_of, interval, signed, signed_estimate
from slidesage.figures.poles import poles_of, stamped
from slidesage.figures.style import (
    INK,
    LEGEND,
    R_AXIS,
    Chart,
    Panel,
    Table,
    as_label,
    by_row,
    height_for,
    layout,
    whiskers,
)
from slidesage.findings import ConceptFinding, Findings, MissingKind

_FEWEST_FOR_WILCOXON = 6


def reliance_panels(findings: Findings) -> list[Panel]:
    panels: list[Panel] = []
    if structure := findings.structure:
        panels.append(_own_parts(findings, structure))
        if len(structure.concepts) > 1:
            panels.append(_correlations(structure))
    if findings.sharpening:
        panels.append(ablation_chart(findings))
    return [stamped(panel, findings) for panel in panels]


def describe_missing(findings: Findings, kind: MissingKind) -> str:
    towards = f"{'towards' if kind.r > 0 else 'away from'} {poles_of(findings).high}"
    return f"Explains a further {kind.gain:.0%} of the prediction, which it moves {towards} (r = {signed(kind.r)})."


def describe_sharpening(concepts: Sequence[ConceptFinding]) -> str:
    """As the paper puts it. The Wilcoxon test is too eager here, since concepts are not independent."""
    gains = [concept.sharpening.value for concept in concepts if concept.sharpening]
    sentence = f"Attention raises |r| for {sum(gain > 0 for gain in gains)} of {len(gains)}"
    if sum(map(bool, gains)) < _FEWEST_FOR_WILCOXON:
        return f"{sentence}."
    from scipy.stats import wilcoxon

    return f"{sentence} (Wilcoxon p = {wilcoxon(gains, alternative='greater').pvalue:.1g}, as a description only)."


def ablation_chart(findings: Findings) -> Chart:
    """The paper's Fig. 4a."""
    poles, concepts = poles_of(findings), findings.dictionary
    series = {
        "Uniform": ([concept.uniform for concept in concepts], "circle-open", 0.17),
        "Attention-weighted": ([estimate_of(concept.association) for concept in concepts], "circle", -0.17),
    }
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": [r and r.value for r in estimates],
            "y": [row + offset for row in range(len(concepts))],
            "customdata": [concept.name for concept in concepts],
            "marker": {
                "symbol": symbol,
                "size": 8,
                "color": [poles.colours[bool(r and r.value > 0)] for r in estimates],
            },
            "error_x": whiskers(list(map(interval, estimates))) | {"width": 0, "thickness": 1},
            "hovertext": [
                f"{as_label(concept.name)}<br>r = {signed_estimate(r)}<br>Δ|r| = {signed_estimate(concept.sharpening)}"
                for concept, r in zip(concepts, estimates, strict=True)
            ],
            "hoverinfo": "text",
        }
        for name, (estimates, symbol, offset) in series.items()
    ]
    reading = (
        "Each concept's r with every patch weighing the same (open), and with the model's attention (filled). "
        f"{describe_sharpening(concepts)} The mean Δ|r| is {signed_estimate(findings.sharpening)}. Some gain is built "
        "in, since the prediction is made from the same attention: even random attention sharpens most concepts."
    )
    x, y = R_AXIS | {"title": poles.axis_title}, by_row([concept.name for concept in concepts])
    frame = layout(x, y, height_for(len(concepts)) + 20, **LEGEND)
    return stamped(Chart("Attention against uniform weights", reading, traces, frame), findings)


def _own_parts(findings: Findings, structure: Structure) -> Table:
    by_name, folds = {concept.name: concept for concept in findings.dictionary}, len(set(findings.assessment.fold))
    rows = []
    for group in sorted(structure.groups, key=lambda group: -group.together):
        twins = len(group.concepts) > 1
        rows += [[f"{len(group.concepts)} near duplicates, together", "", f"{group.together:.1%}", ""]] * twins
        for name, own in zip(group.concepts, group.own, strict=True):
            concept = by_name[name]
            r = "" if concept.association.r is None else signed(concept.association.r)
            rows.append(["↳ " * twins + name, r, f"{own:.1%}", f"{concept.folds_agreeing} of {folds}"])
    reading = (
        "A concept's own part is how much less is explained without it. That is small where another says the same, so "
        f"near duplicates (r ≥ {NEAR_DUPLICATE} with each other) are also left out together. By ridge regression, "
        "scored on patients whom it was not fitted to."
    )
    columns = ["Concept", "r", "Own part", "Folds with that sign"][: 3 + (folds > 1)]
    title = f"The dictionary explains {structure.explained:.0%} of the prediction"
    return Table(title, reading, columns, [row[: len(columns)] for row in rows])


def _correlations(structure: Structure) -> Chart:
    names, start, boxes = structure.concepts, -0.5, list[object]()
    for group in structure.groups:
        end = start + len(group.concepts)
        box = {"type": "rect", "x0": start, "x1": end, "y0": start, "y1": end, "line": {"color": INK, "width": 2}}
        boxes, start = boxes + [box] * (len(group.concepts) > 1), end
    cells = {
        "type": "heatmap",
        "z": structure.correlation,
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, "#b35806"], [0.5, "#f7f7f7"], [1, "#01665e"]],
        "colorbar": {"thickness": 10, "len": 0.5, "outlinewidth": 0},
        "text": [[f"{as_label(a)} and {as_label(b)}" for b in names] for a in names],
        "hovertemplate": "%{text}: r = %{z:.2f}<extra></extra>",
        "xgap": 1,
        "ygap": 1,
    }
    x = by_row(names) | {"range": [-0.6, len(names) - 0.4], "tickangle": -60}
    reading = (
        "Green pairs rise and fall together across patients, and brown ones go opposite ways. Boxes are near "
        "duplicates: the profile cannot say which of them the model relies on."
    )
    frame = layout(x, by_row(names), height_for(len(names)) + 70, shapes=boxes)
    return Chart("Concepts that move together", reading, [cells], frame)
