import uuid
from typing import Literal

from slidesage.concepts.profile import Association
from slidesage.figures.concepts import describe, profile_chart, scatter_chart
from slidesage.figures.style import Chart
from slidesage.figures.survival import risk_group_curves
from slidesage.findings import RISK_GROUPS, Findings, RiskGroup
from slidesage.outcomes.concordance import Performance
from slidesage.outcomes.mapping import TimeUnit
from slidesage_backend.outcomes.schemas import Counts
from slidesage_backend.results.service import Results
from slidesage_backend.schema import Output


class SlideRef(Output):
    id: uuid.UUID
    name: str


class PatientResult(Output):
    patient: str
    time: float
    event: bool
    fold: int
    """The fold that held the patient out, from 0."""
    prognostic_score: float
    """Higher means longer survival. Comparable only within a fold."""
    risk_percentile: float
    risk_group: RiskGroup
    slides: list[SlideRef]


class ConceptResult(Output):
    association: Association
    description: str
    source: Literal["text", "examples"]


class ResultsOut(Output):
    counts: Counts
    c_index: Performance
    better_than_chance: bool
    verdict: str
    profile_caveat: str | None
    """To be shown wherever concepts are."""
    notes: list[str]
    time_unit: TimeUnit | None
    concepts: list[ConceptResult]
    """From the most favourable to the most adverse. Other routes name a concept by its position here."""
    patients: list[PatientResult]
    profile_chart: Chart | None
    risk_group_chart: Chart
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
    findings, measured = results.findings, results.findings.measured
    risk, group = measured.risk_percentile.tolist(), measured.risk_group
    patients = [
        PatientResult.model_validate(
            vars(member)
            | {"fold": measured.fold[i], "prognostic_score": measured.score[i]}
            | {"risk_percentile": risk[i], "risk_group": RISK_GROUPS[group[i]]}
        )
        for i, member in enumerate(findings.roster.members)
    ]
    return ResultsOut(
        counts=Counts.of(findings.roster),
        c_index=measured.performance,
        better_than_chance=measured.performance.better_than_chance,
        verdict=findings.verdict,
        profile_caveat=findings.profile_caveat,
        notes=findings.notes,
        time_unit=findings.time_unit,
        concepts=[_concept(findings, number) for number in range(len(measured.concepts))],
        patients=patients,
        profile_chart=profile_chart(findings) if measured.concepts else None,
        risk_group_chart=risk_group_curves(findings),
        settings=findings.settings,
        downloads=list(results.downloads),
    )


def concept_detail(results: Results, analysis_id: uuid.UUID, number: int) -> ConceptDetail:
    findings, concept = results.findings, results.findings.measured.concepts[number]
    members, images = findings.roster.members, f"/api/v1/analyses/{analysis_id}/concepts/{number}/patches"
    gallery = [
        Patch.model_validate(
            vars(patch)
            | {"patient": members[patch.patient].patient, "slide_id": members[patch.patient].slides[patch.slide].id}
            | {"image_url": f"{images}/{rank}?v={results.result.profile[-8:]}"}
        )
        for rank, patch in enumerate(concept.gallery)
    ]
    return ConceptDetail(
        **dict(_concept(findings, number)), scatter_chart=scatter_chart(findings, concept), gallery=gallery
    )


def _concept(findings: Findings, number: int) -> ConceptResult:
    concept = findings.measured.concepts[number]
    return ConceptResult(
        association=concept.association, description=describe(concept.association), source=concept.source
    )
