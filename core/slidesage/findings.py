"""All that an analysis found, as plain values. The dashboard, the report and the exported tables are views of it."""

from dataclasses import dataclass
from typing import Literal, get_args

from slidesage.assessment import Assessment
from slidesage.concepts.profile import Association
from slidesage.outcomes.mapping import TimeUnit
from slidesage.outcomes.roster import Roster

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


@dataclass(frozen=True)
class ConceptFinding:
    association: Association
    source: Literal["text", "examples"]
    scores: list[float]
    """One for each patient of the roster."""
    gallery: list[GalleryPatch]


@dataclass(frozen=True)
class Measured:
    """The numbers, which depend on nobody's name."""

    assessment: Assessment
    concepts: list[ConceptFinding]
    """From the highest r to the lowest."""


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
class Findings:
    cohort: str
    analysis: str
    simulated: bool
    first_look: bool
    """Only a sample of each slide's patches was used."""
    roster: Roster
    time_unit: TimeUnit | None
    assessment: Assessment
    concepts: list[ConceptFinding]
    settings: dict[str, str | int | float | bool | list[str]]
    notes: list[str]

    @property
    def metric(self) -> str:
        return "AUROC" if self.assessment.classes else "C-index"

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
