"""All that an analysis found, as plain values. The dashboard, the report and the exported tables are views of it."""

from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np

from slidesage.arrays import Floats
from slidesage.assessment import Assessment
from slidesage.concepts.evidence import Evidence
from slidesage.concepts.structure import Structure
from slidesage.mil.cards import Development
from slidesage.multiplicity import is_significant
from slidesage.outcomes.endpoint import Endpoint
from slidesage.outcomes.mapping import TimeUnit
from slidesage.outcomes.roster import Roster
from slidesage.resampling import Estimate
from slidesage.scrutiny.calibration import Calibration, calibrate
from slidesage.scrutiny.shortcuts import Shortcut
from slidesage.wording import listed

Family = Literal["dictionary", "tried", "artefact"]
"""Each has a correction of its own for the number of tests."""

COHORT_TISSUE = "this cohort's average tissue"
_STRONG_ARTEFACT = 0.5
_CLEARING_VERDICTS = 3

RiskGroup = Literal["low", "intermediate", "high"]
RISK_GROUPS: tuple[RiskGroup, ...] = get_args(RiskGroup)


@dataclass(frozen=True)
class GalleryPatch:
    patient: int
    """A position in the roster."""
    slide: int
    """A position among that patient's slides."""
    x_px: int
    y_px: int
    side_px: int
    score: float
    little_attention: bool = False
    """It shows the concept, where too few of the most attended patches do."""

    @property
    def square(self) -> tuple[int, ...]:
        """Which patch it is, whatever it was scored for."""
        return self.patient, self.slide, self.x_px, self.y_px, self.side_px


@dataclass(frozen=True)
class ConceptFinding(Evidence):
    family: Family
    background: str | None
    """What a concept from examples is relative to. None for one from text."""
    gallery: list[GalleryPatch]
    verdicts: list[bool | None] = field(default_factory=list)
    """Whether each patch of the gallery shows the concept, where someone has said."""

    @property
    def name(self) -> str:
        return self.association.concept

    @property
    def source(self) -> Literal["text", "examples"]:
        return "examples" if self.background else "text"

    @property
    def tally(self) -> tuple[int, int]:
        """How many patches were marked right, and how many wrong."""
        return self.verdicts.count(True), self.verdicts.count(False)


@dataclass(frozen=True)
class MissingKind:
    """A cluster of attended patches that explains some of what the dictionary leaves."""

    gain: float
    r: float
    gallery: list[GalleryPatch]


@dataclass(frozen=True)
class Measured:
    """The numbers, which depend on nobody's name."""

    assessment: Assessment
    concepts: list[ConceptFinding]
    """From the highest r to the lowest."""
    artefacts: list[ConceptFinding]
    sharpening: Estimate | None
    """The dictionary's mean Δ|r|."""
    structure: Structure | None
    missing: list[MissingKind]
    versions: dict[str, str]
    """Of the programs that computed them."""


@dataclass(frozen=True)
class InputFile:
    kind: str
    name: str
    sha256: str


@dataclass(frozen=True)
class PatientFinding:
    """The fields of survival are None for labels, those of labels for survival, and outcomes where there are none."""

    patient: str
    time: float | None
    event: bool | None
    label: str | None
    fold: int
    """The fold that held the patient out, from 0."""
    prognostic_score: float | None
    """Higher means longer survival. Comparable only within a fold."""
    risk_percentile: float | None
    risk_group: RiskGroup | None
    predicted_class: str | None
    probabilities: list[float] | None
    was_in_training: bool


@dataclass(frozen=True)
class Findings(Measured):
    """Its concepts include those that were tried afterwards."""

    cohort: str
    analysis: str
    simulated: bool
    first_look: bool
    """Only a sample of each slide's patches was used."""
    roster: Roster
    time_unit: TimeUnit | None
    settings: dict[str, str | int | float | bool | list[str]]
    notes: list[str]
    tries: int
    """How many concepts were tried after the run, those since deleted included."""
    shortcuts: list[Shortcut]
    curve_unit: TimeUnit | None
    curves_fit_outcomes: bool
    """False where a frozen model's unit of time may not be this cohort's."""
    development: Development | None
    inputs: list[InputFile]

    @property
    def dictionary(self) -> list[ConceptFinding]:
        return [concept for concept in self.concepts if concept.family == "dictionary"]

    @property
    def dictionary_scores(self) -> Floats:
        """[patients, concepts]."""
        return np.reshape([concept.scores for concept in self.dictionary], (-1, len(self.roster.members))).T

    @property
    def endpoint(self) -> Endpoint | None:
        return self.assessment.endpoint(self.roster.observed)

    @property
    def calibration(self) -> Calibration | None:
        endpoint, curves = self.endpoint, self.assessment.curves if self.curves_fit_outcomes else []
        return calibrate(endpoint, curves) if endpoint else None

    @property
    def suspect_artefacts(self) -> list[str]:
        """Those that the prediction follows closely, unless their patches have been found not to show them."""

        def is_suspect(artefact: ConceptFinding) -> bool:
            found, (right, wrong) = artefact.association, artefact.tally
            cleared = wrong - right >= _CLEARING_VERDICTS
            return is_significant(found.q) and abs(found.r or 0) >= _STRONG_ARTEFACT and not cleared

        return [artefact.name for artefact in self.artefacts if is_suspect(artefact)]

    @property
    def warnings(self) -> list[str]:
        """The signs that the model has taken a shortcut."""
        found = []
        for shortcut in filter(lambda one: one.flagged, self.shortcuts):
            name, within = shortcut.factor.name, shortcut.concordance_within
            left = f" Among patients who share it, the {self.endpoint_metric} is {within:.2f}." if within else ""
            found.append(f"Possible shortcut: {name} accounts for {shortcut.share:.0%} of the prediction.{left}")
        if suspects := self.suspect_artefacts:
            found.append(
                f"Possible shortcut: the prediction follows {listed(suspects)}. An encoder can take tissue for an "
                "artefact, so look at those patches, and mark the ones that are wrong."
            )
        return found

    @property
    def metric(self) -> str:
        return "AUROC" if self.assessment.classes else "C-index"

    @property
    def endpoint_metric(self) -> str:
        """Among three classes or more, the headline averages them all, and the endpoint is one against the rest."""
        found = self.assessment
        return f"AUROC for {found.explained_class}" if len(found.classes) > 2 else self.metric

    @property
    def metric_meaning(self) -> str:
        pair = (
            "a patient of a class above one who is not"
            if self.assessment.classes
            else "two patients in the right order"
        )
        return f"The {self.metric} is how often the model puts {pair}, among those whom it never saw. Chance is 0.5."

    @property
    def better_than_chance(self) -> bool | None:
        """None where there was nothing to test it on."""
        return self.assessment.performance.better_than_chance if self.assessment.performance else None

    @property
    def verdict(self) -> str:
        what = "the label" if self.assessment.classes else "outcome"
        if self.better_than_chance is None:
            return "The model was not tested here, for lack of patients with a known outcome who are new to it."
        return f"The model {'predicts' if self.better_than_chance else 'does not predict'} {what} better than chance."

    @property
    def profile_caveat(self) -> str | None:
        """A model fitted to noise still depends on something, so a profile is never shown without this."""
        if self.better_than_chance is None:
            return "The model was not tested on this cohort, so these concepts may describe noise, not the disease."
        if self.better_than_chance:
            return None
        return "The model does not beat chance, so these concepts describe its noise, not the disease."

    @property
    def patients(self) -> list[PatientFinding]:
        found, classes = self.assessment, self.assessment.classes
        return [
            PatientFinding(
                patient=member.patient,
                **vars(member.observed),
                fold=fold,
                prognostic_score=None if classes else outputs[0],
                risk_percentile=None if classes else 100 - percentile,
                risk_group=None if classes else RISK_GROUPS[min(2, int((100 - percentile) * 3 / 100))],
                predicted_class=classes[outputs.index(max(outputs))] if classes else None,
                probabilities=outputs if classes else None,
                was_in_training=seen,
            )
            for member, fold, outputs, percentile, seen in zip(
                self.roster.members, found.fold, found.outputs, found.percentile, found.was_in_training, strict=True
            )
        ]
