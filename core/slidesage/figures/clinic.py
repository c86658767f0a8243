"""The model beside what the clinic knows."""

from slidesage.figures.numbers import bare_p, format_p, ratio, signed_estimate
from slidesage.figures.poles import poles_of, stamped
from slidesage.figures.profiles import profiles_heatmap
from slidesage.figures.style import Panel, Table
from slidesage.findings import Findings
from slidesage.scrutiny.added_value import AddedValue
from slidesage.scrutiny.clinic import Clinic
from slidesage.scrutiny.subgroups import FEWEST_IN_A_SUBGROUP
from slidesage.wording import counted

_FEW_EVENTS_FOR_A_TERM = 10


def clinic_panels(findings: Findings, clinic: Clinic) -> list[Panel]:
    panels: list[Panel] = [_added_value(findings, clinic.added_value)] if clinic.added_value else []
    if groups := clinic.subgroups:
        rows = [[g.name, f"{g.patients:,}", "" if g.concordance is None else f"{g.concordance:.2f}"] for g in groups]
        reading = (
            f"The same model, scored within each group of at least {FEWEST_IN_A_SUBGROUP} patients. Small groups "
            "differ a good deal by chance alone."
        )
        columns = [clinic.subgroups_by or "", "Patients", findings.endpoint_metric]
        panels.append(Table(f"Performance by {clinic.subgroups_by}", reading, columns, rows))
    if groups and findings.dictionary:
        names, profiles = [concept.name for concept in findings.dictionary], {g.name: g.profile for g in groups}
        reading = "Each concept's r with the prediction, among the patients of each group."
        chart = profiles_heatmap(f"Profile by {clinic.subgroups_by}", reading, names, profiles, poles_of(findings))
        panels.append(stamped(chart, findings))
    return panels


def _added_value(findings: Findings, found: AddedValue) -> Table:
    name = poles_of(findings).ratio.capitalize()
    rows = [
        [term.name, ratio(term.without), ratio(term.with_score), bare_p(term.with_score.p if term.with_score else None)]
        for term in found.terms
    ]
    rows[-1][1] = ""
    reading = (
        f"{'Logistic' if findings.assessment.classes else 'Cox'} regression on {counted(found.patients, 'patient')} "
        f"with {counted(found.events, 'event')}"
        f"{f', less {found.incomplete:,} with a missing value' * bool(found.incomplete)}. "
        f"The {findings.endpoint_metric} is {found.without:.2f} from these columns, and {found.with_score:.2f} with "
        f"the model's score: a change of {signed_estimate(found.gain)}. One-sided p {format_p(found.p)} for adding it. "
        "That p allows for folds that share training patients, and the table's own do not."
    )
    caveats = []
    if found.events < _FEW_EVENTS_FOR_A_TERM * len(found.terms):
        caveats.append(f"With under {_FEW_EVENTS_FOR_A_TERM} events for each term, the ratios are rough.")
    if "sites_apart" in findings.settings:
        caveats.append("This test is calibrated for the usual folds. With sites kept apart it may be too eager.")
    return Table(
        f"The model {'adds' if found.adds else 'is not shown to add'} to what these columns say",
        reading,
        ["Term", f"{name} without the model", "With it", "p"],
        rows,
        " ".join(caveats) or None,
    )
