"""The two ends of a prediction, and the colours that mean them in every chart."""

from dataclasses import dataclass, replace
from typing import TypeVar

from slidesage.figures.style import ADVERSE, AWAY_FROM_CLASS, FAVOURABLE, TOWARDS_CLASS, Chart, Panel, within_title
from slidesage.findings import Findings

SomePanel = TypeVar("SomePanel", bound=Panel)


@dataclass(frozen=True)
class Poles:
    """The end that a negative r leads to comes first."""

    names: tuple[str, str]
    colours: tuple[str, str]
    high: str
    ratio: str

    @property
    def axis_title(self) -> str:
        return f"← {self.names[0]}     Spearman r     {self.names[1]} →"

    @property
    def scale(self) -> list[tuple[float, str]]:
        return [(0, self.colours[0]), (0.5, "#f7f7f7"), (1, self.colours[1])]


def poles_of(findings: Findings) -> Poles:
    if name := findings.assessment.explained_class:
        names = f"not {within_title(name)}", within_title(name)
        return Poles(names, (AWAY_FROM_CLASS, TOWARDS_CLASS), f"'{name}'", "odds ratio")
    return Poles(("adverse", "favourable"), (ADVERSE, FAVOURABLE), "longer survival", "hazard ratio")


def stamped(panel: SomePanel, findings: Findings, *, of_concepts: bool = True) -> SomePanel:
    """With what must go wherever it goes."""
    marks = [
        findings.cohort,
        findings.analysis,
        findings.simulated and "simulated",
        findings.first_look and "first look",
    ]
    panel = replace(panel, caveat=findings.profile_caveat if of_concepts else None)
    return replace(panel, origin=" · ".join(mark for mark in marks if mark)) if isinstance(panel, Chart) else panel
