"""Shortcuts, calibration, and a frozen model against where it was trained."""

from dataclasses import replace

import numpy as np

from slidesage.concepts.agreement import rank_agreement
from slidesage.concepts.profile import concept_profile
from slidesage.figures.concepts import profile_chart
from slidesage.figures.numbers import bare_p, interval, signed
from slidesage.figures.poles import poles_of, stamped
from slidesage.figures.profiles import profiles_chart
from slidesage.figures.style import (
    INK,
    NEUTRAL,
    OF_PATIENTS,
    SERIES,
    Chart,
    Panel,
    Table,
    Trace,
    as_label,
    layout,
    whiskers,
)
from slidesage.findings import Findings
from slidesage.outcomes.factors import Grouping
from slidesage.resampling import FEWEST_PATIENTS
from slidesage.scrutiny.calibration import Calibration
from slidesage.scrutiny.shortcuts import Shortcut


def trust_panels(findings: Findings) -> list[Panel]:
    panels: list[Panel] = [_shortcut_table(findings)] if findings.shortcuts else []
    if calibration := findings.calibration:
        panels.append(_calibration_chart(findings, calibration))
    panels += [_shortcut_chart(findings, shortcut) for shortcut in findings.shortcuts]
    return [stamped(panel, findings, of_concepts=False) for panel in panels]


def artefact_chart(findings: Findings) -> Chart | None:
    if not findings.artefacts:
        return None
    chart = profile_chart(findings, findings.artefacts, "Artefacts")
    reading = "A long bar is a shortcut only if its patches do show the artefact. Otherwise, read it as the profile."
    return replace(chart, how_to_read=reading)


def validation_chart(findings: Findings) -> Chart | None:
    """A frozen model's profile here, beside the one where it was trained."""
    there, here = findings.development, [concept.association for concept in findings.dictionary]
    if there is None or there.explained_class != findings.assessment.explained_class:
        return None
    if any(seen := findings.assessment.was_in_training):
        new, names = ~np.array(seen), [row.concept for row in here]
        if new.sum() < FEWEST_PATIENTS:
            return None
        here = concept_profile(
            names, findings.dictionary_scores[new], findings.assessment.score[new], np.zeros(new.sum(), int)
        )
    r, shared = rank_agreement(here, there.profile)
    if not shared:
        return None
    places = [
        (f"Trained on: {there.cohort}", there.performance),
        (f"Here: {findings.cohort}", findings.assessment.performance),
    ]
    names = [
        f"{place}, {findings.metric} {p.mean:.2f}{'' if p.better_than_chance else ', not above chance'}" if p else place
        for place, p in places
    ]
    reading = "The same model's profile in both cohorts. A concept that keeps its side travels with the model."
    if any(seen):
        reading += f" The {sum(seen):,} patients here whom it was trained on are left out."
    if r is not None:
        reading += f" Over the {shared} concepts that both have, the profiles' rank agreement is {signed(r)}."
    if there.concept_encoder != findings.settings.get("concept_encoder"):
        reading += f" There, the concepts were scored by another encoder, {there.concept_encoder}."
    profiles = dict(zip(names, (there.profile, here), strict=True))
    chart = profiles_chart("External validation", reading, [row.concept for row in here], profiles, poles_of(findings))
    return stamped(chart, findings)


def _shortcut_table(findings: Findings) -> Table:
    def verdict(shortcut: Shortcut) -> str:
        if shortcut.flagged:
            return "Possible shortcut"
        # Percentiles are within folds, which hides whatever lies between them.
        return (
            "Hidden by the folds" if shortcut.factor.name == findings.settings.get("sites_apart") else "No sign of one"
        )

    metric, endpoint = findings.endpoint_metric, findings.endpoint
    overall = endpoint.concordance_within(np.zeros(len(endpoint), int)) if endpoint else None
    rows = [
        [
            one.factor.name,
            f"{one.share:.0%}",
            bare_p(one.p),
            "" if one.concordance_within is None else f"{one.concordance_within:.2f}",
            verdict(one),
        ]
        for one in findings.shortcuts
    ]
    reading = (
        "Sites and scanners tint their slides, and their patients fare differently, so a model can predict from the "
        f"tint. Then its {metric}{f', which is {overall:.2f} over all pairs,' if overall else ''} falls towards 0.5 "
        "among patients who share one. Folds that keep sites apart are the stricter test."
    )
    columns = ["Factor", "Share of the prediction", "Holm p", f"{metric} within", "Verdict"]
    return Table("Shortcuts", reading, columns, rows)


def _shortcut_chart(findings: Findings, shortcut: Shortcut) -> Chart:
    factor, known = shortcut.factor, shortcut.factor.known
    patients: Trace = {
        **OF_PATIENTS,
        "type": "scatter",
        "mode": "markers",
        "y": findings.assessment.risk_percentile[known].tolist(),
        "text": [as_label(findings.roster.members[i].patient) for i in np.flatnonzero(known)],
        "customdata": np.flatnonzero(known).tolist(),
        "marker": {"color": SERIES[0], "size": 6, "opacity": 0.6},
        "hoverinfo": "text",
    }
    x: dict[str, object] = {"title": as_label(factor.name)}
    if isinstance(factor, Grouping):
        x |= {"tickvals": list(range(len(factor.levels))), "ticktext": list(map(as_label, factor.levels))}
        level = factor.index[known]
        boxes = {"type": "box", "x": level.tolist(), "y": patients["y"], "boxpoints": False, "hoverinfo": "skip"}
        # A box's own points cannot be pointed at one by one, as the keyboard does.
        spread = level + np.random.default_rng(0).uniform(-0.15, 0.15, len(level))
        traces = [boxes | {"line": {"color": INK, "width": 1}, "fillcolor": "rgba(0,0,0,0)"}]
        traces.append(patients | {"x": spread.round(3).tolist()})
        reading = "Each point is a patient. Boxes at different heights are groups that the model tells apart."
    else:
        traces = [patients | {"x": factor.values[known].tolist()}]
        reading = "Each point is a patient. A cloud that slopes means that the prediction follows it."
    y = {
        "title": f"{'Probability' if findings.assessment.classes else 'Predicted risk'} (percentile)",
        "range": [-4, 104],
    }
    return Chart(f"The prediction by {factor.name}", reading, traces, layout(x, y, 320))


def _calibration_chart(findings: Findings, calibration: Calibration) -> Chart:
    groups = calibration.groups
    if calibration.horizon is None:
        what = f"being {findings.assessment.explained_class}"
        remark = "Our training weighs all classes the same, so a rare one's probability is too high."
    else:
        what = f"an event before {calibration.horizon:,.1f} {findings.time_unit or '(in the unit of the table)'}"
        remark = "What happened is Kaplan and Meier's estimate."
    points = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": [group.predicted for group in groups],
        "y": [group.observed.value for group in groups],
        "error_y": whiskers([interval(group.observed) for group in groups]),
        "text": [group.patients for group in groups],
        "line": {"color": SERIES[0]},
        "hovertemplate": "%{text} patients: %{x:.0%} predicted, %{y:.0%} observed<extra></extra>",
    }
    diagonal = {
        "type": "line",
        "x0": 0,
        "y0": 0,
        "x1": 1,
        "y1": 1,
        "line": {"color": NEUTRAL, "dash": "dot", "width": 1},
    }
    x, y = ({"title": title, "range": [0, 1.01], "tickformat": ".0%"} for title in ("Predicted", "Observed"))
    reading = (
        f"Patients in equal groups by their predicted chance of {what}. On the diagonal, the chances can be taken at "
        f"their word; off it, only their order can. {remark}"
    )
    return Chart("Calibration", reading, [points], layout(x, y, 320, shapes=[diagonal]))
