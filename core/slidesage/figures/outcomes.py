"""The chart that sets predictions against outcomes, whichever kind they are."""

from slidesage.figures.poles import stamped
from slidesage.figures.style import Chart, as_label, labelled, layout
from slidesage.figures.survival import risk_group_curves
from slidesage.findings import Findings
from slidesage.outcomes.classification import Agreement


def outcome_chart(findings: Findings) -> Chart | None:
    found = findings.assessment
    if found.performance is None and found.agreement is None:
        return None
    chart = confusion_chart(findings, found.agreement) if found.agreement else risk_group_curves(findings)
    return stamped(chart, findings, of_concepts=False)


def confusion_chart(findings: Findings, agreement: Agreement) -> Chart:
    classes, groups = findings.assessment.classes, dict[str, list[int]]()
    for position, patient in enumerate(findings.patients):
        if patient.label in classes and patient.predicted_class and not patient.was_in_training:
            cell = f"{classes.index(patient.label)} {classes.index(patient.predicted_class)}"
            groups.setdefault(cell, []).append(position)
    shares = [[count / max(1, sum(row)) for count in row] for row in agreement.confusion]
    cells = {
        "type": "heatmap",
        "z": shares,
        "text": agreement.confusion,
        "customdata": [[f"{row} {column}" for column in range(len(classes))] for row in range(len(classes))],
        "texttemplate": "%{text}",
        "colorscale": [[0, "#f4f5f7"], [1, "#3d4450"]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "hovertext": [[f"{as_label(label)}<br>predicted as {as_label(name)}" for name in classes] for label in classes],
        "hovertemplate": "%{hovertext}<br>Patients: %{text}, %{z:.0%} of this label<extra></extra>",
    }
    ticks = labelled(classes, width=16, lines=3)
    x, y = ticks | {"title": "Predicted class"}, ticks | {"title": "Label", "autorange": "reversed"}
    reading = (
        "Each row is the patients with one label, by the class that the model found most probable. The diagonal is "
        f"right: {agreement.accuracy:.0%} of patients, and a balanced accuracy of {agreement.balanced_accuracy:.2f}."
    )
    return Chart("Confusion matrix", reading, [cells], layout(x, y, 360), groups=groups)
