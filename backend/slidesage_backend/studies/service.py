import uuid
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage import study as science
from slidesage.encoders.catalogue import CATALOGUE
from slidesage.figures.report import study_html
from slidesage.figures.study import study_tables
from slidesage.findings import Findings
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.errors import NotFoundError
from slidesage_backend.jobs.service import jobs_by_key
from slidesage_backend.jobs.tables import Job
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.results.downloads import Downloads, table_downloads
from slidesage_backend.results.service import results_of
from slidesage_backend.results.stored import Stored, stored_of
from slidesage_backend.site import Site
from slidesage_backend.studies.comparisons import comparisons
from slidesage_backend.studies.tables import Study


@dataclass(frozen=True)
class StudyResults:
    """Of the analyses that have results so far."""

    study: science.Study
    stored: dict[tuple[str, str], Stored]

    def stored_for(self, cell: science.Cell) -> Stored:
        return self.stored[cell.row, cell.arm]

    @property
    def downloads(self) -> Downloads:
        def report() -> bytes:
            return study_html(self.study, lambda cell, patch: self.stored_for(cell).jpeg_if_readable(patch)).encode()

        return {"report.html": report, **table_downloads(study_tables(self.study))} if self.stored else {}


def get_study(db: Session, user_id: uuid.UUID, study_id: uuid.UUID) -> Study:
    if (study := db.scalar(select(Study).filter_by(id=study_id, owner_id=user_id))) is None:
        raise NotFoundError("study")
    return study


def comparison_jobs(db: Session, site: Site, study: Study) -> list[Job]:
    results = [stored_of(site, analysis).result for analysis in study.analyses if analysis.finished_at]
    return list(jobs_by_key(db, (one.step.key for one in comparisons(results))).values())


def study_results(db: Session, site: Site, study: Study) -> StudyResults:
    finished = [analysis for analysis in study.analyses if analysis.finished_at]
    results = [results_of(db, site, analysis) for analysis in finished]
    rows = _rows(db, finished, [one.findings for one in results])
    cells, stored = [], dict[tuple[str, str], Stored]()
    for analysis, one, row in zip(finished, results, rows, strict=True):
        arm = _arm(one.findings)
        if (row, arm) in stored:
            arm = f"{arm} ({analysis.name}, {len(stored) + 1})"
        cells.append(science.Cell(row, arm, one.findings))
        stored[row, arm] = one.stored

    cohorts, agreements = {a.cohort_id: row for a, row in zip(finished[::-1], rows[::-1], strict=True)}, []
    for compared in comparisons([one.stored.result for one in results]):
        if artifact := db.get(Artifact, compared.step.key):
            r = {term: r for term, r in zip(compared.terms, artifact.summary["r"], strict=True) if r is not None}
            encoders, slides = (
                (_title(compared.encoders[0]), _title(compared.encoders[1])),
                len(compared.step.slide_mpp),
            )
            agreements += [science.PatchAgreement(cohorts[compared.cohort_id], encoders, slides, r)] * bool(r)
    return StudyResults(science.Study(study.name, cells, agreements), stored)


def _rows(db: Session, analyses: list[Analysis], findings: list[Findings]) -> list[str]:
    """The cohort's name, and as much more as it takes to tell two outcomes, or two cohorts of one name, apart."""
    names = {(a.cohort_id, a.outcome_set_id): found.cohort for a, found in zip(analyses, findings, strict=True)}
    shared = Counter(names.values())
    for (cohort_id, outcome_set_id), name in names.items():
        if shared[name] > 1 and outcome_set_id:
            names[cohort_id, outcome_set_id] = f"{name}: {db.get_one(OutcomeSet, outcome_set_id).name}"
    shared = Counter(names.values())
    names = {key: f"{name} {n}" if shared[name] > 1 else name for n, (key, name) in enumerate(names.items(), 1)}
    return [names[analysis.cohort_id, analysis.outcome_set_id] for analysis in analyses]


def _arm(findings: Findings) -> str:
    used = findings.settings
    encoder, scorer = str(used["encoder"]), used.get("concept_encoder")
    name = str(used.get("frozen_model") or ("Imported features" if encoder == "not known" else _title(encoder)))
    marks = {
        "text-only": used.get("text_only"),
        f"explained in {_title(str(scorer))}": scorer not in (None, encoder),
        f"predicting {findings.assessment.explained_class}": findings.assessment.classes,
        "sites apart": "sites_apart" in used,
        "first look": findings.first_look,
    }
    return ", ".join([name, *(mark for mark, holds in marks.items() if holds)])


def _title(encoder: str) -> str:
    return CATALOGUE[encoder].title if encoder in CATALOGUE else encoder
