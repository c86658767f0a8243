import uuid
from dataclasses import dataclass
from typing import Literal

from slidesage.concepts.profile import Association
from slidesage.figures.concepts import describe, profile_chart, scatter_chart
from slidesage.figures.outcomes import outcome_chart
from slidesage.figures.style import Chart
from slidesage.findings import Findings, PatientFinding
from slidesage.outcomes.classification import Agreement
from slidesage.outcomes.concordance import Performance
from slidesage.outcomes.mapping import TimeUnit
from slidesage.outcomes.roster import Candidate
from slidesage_backend.outcomes.schemas import Counts
from slidesage_backend.results.service import Results
from slidesage_backend.schema import Output


class SlideRef(Output):
    id: uuid.UUID | None
    """Null for imported features that have no slide to show."""
    name: str


@dataclass(frozen=True)
class PatientResult(PatientFinding):
    slides: list[SlideRef]


class ConceptResult(Output):
    association: Association
    description: str
    source: Literal["text", "examples"]


class ResultsOut(Output):
    counts: Counts
    metric: str
    """`C-index` or `AUROC`."""
    metric_meaning: str
    performance: Performance | None
    """Null where a frozen model had no outcomes to be tested on."""
    agreement: Agreement | None
    classes: list[str]
    """Empty for survival."""
    explained_class: str | None
    cross_validated: bool
    first_look: bool
    better_than_chance: bool | None
    verdict: str
    profile_caveat: str | None
    """To be shown wherever concepts are."""
    notes: list[str]
    time_unit: TimeUnit | None
    concepts: list[ConceptResult]
    """From the most favourable to the most adverse. Other routes name a concept by its position here."""
    patients: list[PatientResult]
    profile_chart: Chart | None
    outcome_chart: Chart | None
    """Kaplan–Meier curves by risk group, or the confusion matrix."""
    settings: dict[str, str | int | float | bool | list[str]]
    downloads: list[str]


class Patch(Output):
    patient: str
    slide_id: uuid.UUID
    x_px: int
    y_px: int
    side_px: int
    score: float
    image_url: str


class ConceptDetail(ConceptResult):
    scatter_chart: Chart
    gallery: list[Patch]
    """The highest scoring of the most attended patches, each from another patient."""


class PatchMap(Output):
    """Squares in level-0 pixels, by their top left corners."""

    side_px: int
    x_px: list[int]
    y_px: list[int]
    values: list[float]


def results_out(results: Results) -> ResultsOut:
    findings, found = results.findings, results.findings.assessment
    patients = [
        PatientResult(**vars(patient), slides=[_slide(results, slide) for slide in member.slides])
        for patient, member in zip(findings.patients, findings.roster.members, strict=True)
    ]
    return ResultsOut(
        counts=Counts.of(findings.roster),
        metric=findings.metric,
        metric_meaning=findings.metric_meaning,
        performance=found.performance,
        agreement=found.agreement,
        classes=found.classes,
        explained_class=found.explained_class,
        cross_validated=results.result.trained is not None,
        first_look=findings.first_look,
        better_than_chance=findings.better_than_chance,
        verdict=findings.verdict,
        profile_caveat=findings.profile_caveat,
        notes=findings.notes,
        time_unit=findings.time_unit,
        concepts=[_concept(findings, number) for number in range(len(findings.concepts))],
        patients=patients,
        profile_chart=profile_chart(findings) if findings.concepts else None,
        outcome_chart=outcome_chart(findings),
        settings=findings.settings,
        downloads=list(results.downloads),
    )


def concept_detail(results: Results, analysis_id: uuid.UUID, number: int) -> ConceptDetail:
    findings, concept = results.findings, results.findings.concepts[number]
    members, images = findings.roster.members, f"/api/v1/analyses/{analysis_id}/concepts/{number}/patches"
    gallery = [
        Patch.model_validate(
            vars(patch)
            | {
                "patient": members[patch.patient].patient,
                "slide_id": _slide(results, members[patch.patient].slides[patch.slide]).id,
            }
            | {"image_url": f"{images}/{rank}?v={results.result.profile[-8:]}"}
        )
        for rank, patch in enumerate(concept.gallery)
    ]
    return ConceptDetail(
        **dict(_concept(findings, number)), scatter_chart=scatter_chart(findings, concept), gallery=gallery
    )


def _concept(findings: Findings, number: int) -> ConceptResult:
    concept = findings.concepts[number]
    return ConceptResult(
        association=concept.association, description=describe(concept.association), source=concept.source
    )


def _slide(results: Results, slide: Candidate) -> SlideRef:
    scan = results.result.recipe.sources[slide.id].scan
    return SlideRef(id=scan.id if scan else None, name=slide.name)
