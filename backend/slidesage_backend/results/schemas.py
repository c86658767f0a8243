import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlencode

from slidesage.concepts.profile import Association
from slidesage.figures.concepts import concept_facts, describe, profile_chart, scatter_chart
from slidesage.figures.outcomes import outcome_chart
from slidesage.figures.style import Chart
from slidesage.figures.trust import validation_chart
from slidesage.findings import ConceptFinding, Family, GalleryPatch, PatientFinding
from slidesage.outcomes.classification import Agreement
from slidesage.outcomes.concordance import Performance
from slidesage.outcomes.mapping import TimeUnit
from slidesage.outcomes.regression import Effect
from slidesage_backend.outcomes.schemas import Counts
from slidesage_backend.results.downloads import downloads
from slidesage_backend.results.service import Results
from slidesage_backend.results.stored import Stored
from slidesage_backend.schema import Output
from slidesage_backend.tries.tables import Marks


class SlideRef(Output):
    id: uuid.UUID | None
    """Null for imported features that have no slide to show."""
    name: str


@dataclass(frozen=True)
class PatientResult(PatientFinding):
    slides: list[SlideRef]


class ConceptResult(Output):
    association: Association
    """With the prediction. For a concept that was tried after the run, `q` is Holm's corrected p."""
    outcome: Effect | None
    """With the real outcome, per standard deviation."""
    description: str
    facts: list[str]
    family: Family
    source: Literal["text", "examples"]
    tried_id: uuid.UUID | None


class TryOut(Output):
    id: uuid.UUID
    name: str
    marks: Marks | None
    """Null for a typed term."""
    state: Literal["waiting", "done", "failed"]
    problem: str | None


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
    warnings: list[str]
    """Signs of a shortcut."""
    notes: list[str]
    time_unit: TimeUnit | None
    concepts: list[ConceptResult]
    """From the most favourable to the most adverse."""
    artefacts: list[ConceptResult]
    tries: list[TryOut]
    reads_text: bool
    """Whether a typed term can be tried."""
    has_contributions: bool
    patients: list[PatientResult]
    profile_chart: Chart | None
    outcome_chart: Chart | None
    """Kaplan–Meier curves by risk group, or the confusion matrix."""
    validation_chart: Chart | None
    """A frozen model's profile beside the one where it was trained."""
    settings: dict[str, str | int | float | bool | list[str]]
    downloads: list[str]


class Patch(Output):
    patient: str
    slide_id: uuid.UUID
    x_px: int
    y_px: int
    side_px: int
    score: float
    little_attention: bool
    """It shows the concept, where too few of the most attended patches do."""
    image_url: str
    right: bool | None = None
    """Whether someone has said that it shows the concept."""


class ConceptDetail(ConceptResult):
    scatter_chart: Chart
    gallery: list[Patch]
    """Patches with a high score and high attention, each from another patient."""


def results_out(results: Results) -> ResultsOut:
    findings, found = results.findings, results.findings.assessment
    patients = [
        PatientResult(
            **vars(patient), slides=[SlideRef(id=i, name=s.name) for i, s in zip(ids, one.slides, strict=True)]
        )
        for patient, one, ids in zip(findings.patients, findings.roster.members, results.stored.slide_ids, strict=True)
    ]
    return ResultsOut(
        counts=Counts.of(findings.roster),
        metric=findings.metric,
        metric_meaning=findings.metric_meaning,
        performance=found.performance,
        agreement=found.agreement,
        classes=found.classes,
        explained_class=found.explained_class,
        cross_validated=results.stored.result.trained is not None,
        first_look=findings.first_look,
        better_than_chance=findings.better_than_chance,
        verdict=findings.verdict,
        profile_caveat=findings.profile_caveat,
        warnings=findings.warnings,
        notes=findings.notes,
        time_unit=findings.time_unit,
        concepts=[concept_result(results, concept) for concept in findings.concepts],
        artefacts=[concept_result(results, concept) for concept in findings.artefacts],
        tries=list(map(TryOut.model_validate, results.tried)),
        reads_text=bool(results.stored.recipe.concepts and results.stored.recipe.concepts.templates),
        has_contributions=results.stored.has_contributions,
        patients=patients,
        profile_chart=profile_chart(findings, findings.concepts) if findings.concepts else None,
        outcome_chart=outcome_chart(findings),
        validation_chart=validation_chart(findings),
        settings=findings.settings,
        downloads=list(downloads(results)),
    )


def concept_result(results: Results, concept: ConceptFinding) -> ConceptResult:
    tried = (answer.id for answer in results.tried if concept.family == "tried" and answer.name == concept.name)
    return ConceptResult(
        association=concept.association,
        outcome=concept.outcome,
        description=describe(concept),
        facts=concept_facts(results.findings, concept),
        family=concept.family,
        source=concept.source,
        tried_id=next(tried, None),
    )


def concept_detail(results: Results, concept: ConceptFinding) -> ConceptDetail:
    gallery = patches_out(results.stored, concept.gallery)
    return ConceptDetail(
        **dict(concept_result(results, concept)),
        scatter_chart=scatter_chart(results.findings, concept),
        gallery=[patch.model_copy(update={"right": r}) for patch, r in zip(gallery, concept.verdicts, strict=True)],
    )


def patches_out(stored: Stored, patches: Iterable[GalleryPatch]) -> list[Patch]:
    def out(patch: GalleryPatch) -> Patch:
        slide_id, name = (
            stored.slide_ids[patch.patient][patch.slide],
            stored.recipe.roster.members[patch.patient].patient,
        )
        square = urlencode({part: getattr(patch, part) for part in ("x_px", "y_px", "side_px")})
        image = f"/api/v1/analyses/{stored.analysis_id}/slides/{slide_id}/patch?{square}"
        return Patch.model_validate(vars(patch) | {"patient": name, "slide_id": slide_id, "image_url": image})

    return list(map(out, patches))
