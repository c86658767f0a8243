import uuid
from datetime import datetime

from pydantic import Field
from sqlalchemy.orm import Session

from slidesage.figures import study as figures
from slidesage.figures.style import Chart, Panel, Table
from slidesage_backend.analyses.frozen import missing_model
from slidesage_backend.analyses.status import Stage, stages
from slidesage_backend.analyses.tables import Analysis, AnalysisState
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.jobs.tables import UNDER_WAY
from slidesage_backend.results.schemas import Patch, patches_out
from slidesage_backend.schema import Input, Name, Output
from slidesage_backend.site import Site
from slidesage_backend.studies.design import Design
from slidesage_backend.studies.service import StudyResults, comparison_jobs
from slidesage_backend.studies.tables import Study


class StudyDraft(Input):
    design: Design | None = None
    """Analyses to make and start."""
    analyses: list[uuid.UUID] = Field(default=[], max_length=200)
    """Analyses that exist, such as a frozen model's on a second cohort."""


class StudyIn(StudyDraft):
    name: Name


class StudyPreview(Output):
    analyses: int
    seconds: float | None
    disk_bytes: int
    problem: str | None
    """Why it cannot start."""


class StudySummary(Output):
    id: uuid.UUID
    name: str
    created_at: datetime
    analyses: int
    running: bool


class MemberOut(Output):
    id: uuid.UUID
    cohort_id: uuid.UUID
    cohort: str
    name: str
    state: AnalysisState
    error: str | None
    problem: str | None
    """Why it cannot be started as it is, and so neither can the study."""


class StudyOut(Output):
    id: uuid.UUID
    name: str
    members: list[MemberOut]
    running: bool
    stage: Stage | None
    """Of the analysis whose turn it is."""
    problem: str | None
    """Why the encoders could not be compared."""
    result_key: str | None
    """Null until there are results. It changes when they do."""


class StudyColumn(Output):
    label: str
    cohort_id: uuid.UUID
    analysis_id: uuid.UUID


class GalleryRow(Output):
    concept: str
    patches: list[Patch | None]


class Arm(Output):
    """One kind of model across the cohorts."""

    name: str
    columns: list[StudyColumn]
    heatmap: Chart
    gallery: list[GalleryRow]
    ablation: list[Panel]


class StudyResultsOut(Output):
    out_of_date: list[uuid.UUID]
    """The analyses whose results no longer fit their inputs. Starting the study takes an editor of their cohorts."""
    warnings: list[str]
    performance: Table
    comparisons: list[Panel]
    arms: list[Arm]
    downloads: list[str]


def study_summary(study: Study) -> StudySummary:
    running = any(analysis.state == "running" for analysis in study.analyses)
    return StudySummary(
        id=study.id, name=study.name, created_at=study.created_at, analyses=len(study.members), running=running
    )


def study_out(db: Session, site: Site, study: Study) -> StudyOut:
    running, comparing = [a for a in study.analyses if a.state == "running"], comparison_jobs(db, site, study)
    latest = max((analysis.finished_at for analysis in study.analyses if analysis.finished_at), default=None)
    compared = sum(job.state == "done" for job in comparing)
    return StudyOut(
        id=study.id,
        name=study.name,
        members=[_member(db, analysis) for analysis in study.analyses],
        running=bool(running) or any(job.state in UNDER_WAY for job in comparing),
        stage=next((stage for a in running[:1] for stage in stages(db, site, a) if stage.state != "done"), None),
        problem=next((job.error for job in comparing if job.error), None),
        result_key=latest and f"{latest.timestamp()}-{len(study.members)}-{compared}",
    )


def study_results_out(results: StudyResults, out_of_date: list[uuid.UUID]) -> StudyResultsOut:
    study = results.study
    return StudyResultsOut(
        out_of_date=out_of_date,
        warnings=study.warnings,
        performance=figures.performance_table(study),
        comparisons=figures.comparison_panels(study),
        arms=[_arm(results, arm) for arm in figures.arm_figures(study)],
        downloads=list(results.downloads),
    )


def _member(db: Session, analysis: Analysis) -> MemberOut:
    own = {name: getattr(analysis, name) for name in MemberOut.model_fields.keys() - {"cohort", "problem"}}
    return MemberOut(**own, cohort=db.get_one(Cohort, analysis.cohort_id).name, problem=missing_model(db, analysis))


def _arm(results: StudyResults, arm: figures.ArmFigures) -> Arm:
    stored = list(map(results.stored_for, arm.cells))
    columns = [
        StudyColumn(label=cell.label, cohort_id=one.recipe.cohort_id, analysis_id=one.analysis_id)
        for cell, one in zip(arm.cells, stored, strict=True)
    ]
    gallery = [
        GalleryRow(concept=name, patches=[p and patches_out(one, [p])[0] for one, p in zip(stored, found, strict=True)])
        for name, found in arm.gallery.items()
    ]
    return Arm(name=arm.name, columns=columns, heatmap=arm.heatmap, gallery=gallery, ablation=arm.ablation)
