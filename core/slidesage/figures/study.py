"""The SAGE paper's tables and figures, for a study's own cohorts."""

from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from slidesage.figures.exports import about_the_model, concept_row
from slidesage.figures.numbers import NOT_ESTIMABLE, signed, signed_estimate
from slidesage.figures.poles import poles_of
from slidesage.figures.profiles import profiles_heatmap
from slidesage.figures.reliance import ablation_chart, describe_sharpening
from slidesage.figures.spreadsheets import Rows
from slidesage.figures.style import LEGEND, NEUTRAL, SERIES, Chart, Panel, Table, as_label, by_row, height_for, layout
from slidesage.findings import GalleryPatch
from slidesage.study import Cell, PatchAgreement, Study, by_mean_r
from slidesage.wording import listed


@dataclass(frozen=True)
class ArmFigures:
    """Of the cohorts whose analysis in this arm has concepts."""

    name: str
    cells: list[Cell]
    heatmap: Chart
    gallery: dict[str, list[GalleryPatch | None]]
    """For each concept, its best patch in each of the cells."""
    ablation: list[Panel]


def performance_table(study: Study) -> Table:
    """Tables 2 and 3."""
    arms, rows = study.arms, []
    for row in study.rows:
        cells = {cell.arm: cell.findings for cell in study.cells if cell.row == row}
        sizes = "/".join(dict.fromkeys(f"{len(found.roster.members):,}" for found in cells.values()))
        rows.append([row, sizes, *(_performance(next((c for c in arms[arm] if c.row == row), None)) for arm in arms)])
    if len(study.rows) > 1:
        means = ([p.mean for cell in cells if (p := cell.findings.assessment.performance)] for cells in arms.values())
        rows.append(["Average", "", *(f"{np.mean(m):.3f}" if len(m) == len(study.rows) else "" for m in means)])
    metrics = " or ".join(dict.fromkeys(cell.findings.metric for cell in study.cells))
    reading = (
        f"The test {metrics}, as the mean ± SD over folds. A text-only model sees each patch only through the "
        "dictionary, so where it does as well, the dictionary holds what matters. Differences smaller than the SD "
        "are within noise."
    )
    return Table(f"{metrics} by cohort and model", reading, ["Cohort", "Patients", *arms], rows)


def arm_figures(study: Study) -> list[ArmFigures]:
    explained = {arm: [cell for cell in cells if cell.findings.dictionary] for arm, cells in study.arms.items()}
    return [_arm(study, arm, cells) for arm, cells in explained.items() if cells]


def comparison_panels(study: Study) -> list[Panel]:
    panels: list[Panel] = []
    if agreements := list(study.rank_agreements):
        rows = [
            [a.one.row, a.one.arm, a.other.arm, NOT_ESTIMABLE if a.r is None else signed(a.r), str(a.concepts)]
            for a in agreements
        ]
        reading = "Spearman's r between two models' profiles. Near +1, they put the concepts in the same order."
        if not study.patch_agreements:
            reading += " Agreement patch by patch takes two encoders that read text, and the slides themselves."
        columns, cells = ["Cohort", "Model", "Against", "Rank agreement", "Concepts"], study.cells
        panels.append(Table("Agreement of profiles", reading, columns, rows, _caveat(cells, with_arm=True)))
    for pair in dict.fromkeys(one.encoders for one in study.patch_agreements):
        chart = _patch_agreement(pair, [one for one in study.patch_agreements if one.encoders == pair])
        panels.append(replace(chart, origin=_origin(study)))
    return panels


def study_tables(study: Study) -> dict[str, Rows]:
    def where(cell: Cell) -> dict[str, object]:
        return {"cohort": cell.row, "model": cell.arm}

    found: dict[str, Rows] = {
        "performance": [
            where(cell)
            | {"patients": len(cell.findings.roster.members), "metric": cell.findings.metric}
            | {name: value for name, value in vars(performance).items() if name != "folds"}
            | about_the_model(cell.findings)
            for cell in study.cells
            if (performance := cell.findings.assessment.performance)
        ],
        "concepts": [
            where(cell) | concept_row(cell.findings, concept) | about_the_model(cell.findings)
            for cell in study.cells
            for concept in cell.findings.dictionary
        ],
        "rank_agreement": [
            where(a.one)
            | {"against": a.other.arm, "r": a.r, "concepts": a.concepts}
            | {"both_better_than_chance": all(cell.findings.better_than_chance for cell in (a.one, a.other))}
            for a in study.rank_agreements
        ],
        "patch_agreement": [
            {"cohort": one.row, "encoder": one.encoders[0], "against": one.encoders[1], "slides": one.slides}
            | {"concept": concept, "r": r}
            for one in study.patch_agreements
            for concept, r in one.r.items()
        ],
    }
    return {name: rows for name, rows in found.items() if rows}


def _performance(cell: Cell | None) -> str:
    if cell is None or (found := cell.findings.assessment.performance) is None:
        return "not tested" if cell else ""
    spread = f" ± {found.std:.2f}" if len(found.folds) > 1 else ""
    return f"{found.mean:.3f}{spread}{'' if found.better_than_chance else ' (not above chance)'}"


def _arm(study: Study, arm: str, cells: list[Cell]) -> ArmFigures:
    names, caveat = by_mean_r(cells), _caveat(cells)
    profiles = {cell.label: [concept.association for concept in cell.findings.dictionary] for cell in cells}
    poles = poles_of(cells[0].findings)
    reading = "Each concept's r with the prediction in each cohort, in the order of their mean."
    heatmap = profiles_heatmap(f"Concepts by cohort: {arm}", reading, names, profiles, poles)
    best = [{c.name: c.gallery[0] for c in cell.findings.dictionary if c.gallery} for cell in cells]

    sharpened = [cell for cell in cells if cell.findings.sharpening]
    rows = [[cell.label, signed_estimate(cell.findings.sharpening)] for cell in sharpened]
    pairs = describe_sharpening([concept for cell in cells for concept in cell.findings.dictionary])
    summary = Table(
        f"What attention adds: {arm}",
        f"Over pairs of a concept and a cohort: {pairs}",
        ["Cohort", "Mean Δ|r|"],
        rows,
        caveat,
    )
    charts = [
        replace(ablation_chart(cell.findings), title=f"Attention against uniform: {cell.row}") for cell in sharpened
    ]
    return ArmFigures(
        arm,
        cells,
        replace(heatmap, caveat=caveat, origin=_origin(study)),
        {name: [patches.get(name) for patches in best] for name in names} if any(best) else {},
        [summary, *charts] if sharpened else [],
    )


def _patch_agreement(encoders: tuple[str, str], cohorts: list[PatchAgreement]) -> Chart:
    """Fig. 4b."""
    shared = dict.fromkeys(name for one in cohorts for name in one.r)
    names = sorted(shared, key=lambda name: -np.mean([one.r[name] for one in cohorts if name in one.r]))
    traces = [
        {"type": "scatter", "mode": "markers", "name": as_label(one.row), "marker": {"color": colour, "size": 9}}
        | {"x": [one.r.get(name) for name in names], "y": list(range(len(names))), "hovertemplate": "r = %{x:.2f}"}
        for one, colour in zip(cohorts, cycle(SERIES))
    ]
    lowest = min(0, *(r for one in cohorts for r in one.r.values()))
    x = {
        "title": "Mean Spearman r on a slide",
        "range": [lowest - 0.05, 1.02],
        "zeroline": True,
        "zerolinecolor": NEUTRAL,
    }
    reading = (
        "Whether the two encoders find a concept in the same patches of a slide, whatever any model does. Where they "
        "do not, at least one of them misreads the term."
    )
    frame = layout(x, by_row(names), height_for(len(names)) + 20, **LEGEND)
    return Chart(f"Patch-level agreement: {' and '.join(encoders)}", reading, traces, frame)


def _caveat(cells: list[Cell], *, with_arm: bool = False) -> str | None:
    noise = [f"{c.row}, {c.arm}" if with_arm else c.row for c in cells if not c.findings.better_than_chance]
    return (
        f"For {listed(noise, 20)} the model is not shown to beat chance, so its concepts may be noise."
        if noise
        else None
    )


def _origin(study: Study) -> str:
    findings = [cell.findings for cell in study.cells]
    marks = {"simulated": any(f.simulated for f in findings), "first look": any(f.first_look for f in findings)}
    return " · ".join([study.name, *(mark for mark, holds in marks.items() if holds)])
