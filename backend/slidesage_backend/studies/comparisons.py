"""The one thing that a study computes itself: whether two encoders score the same patches alike."""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.analyses.recipe import Concepts, Result
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import CompareEncoders, Scorer
from slidesage_backend.jobs.service import ensure
from slidesage_backend.studies.tables import Study, StudyMember


@dataclass(frozen=True)
class Comparison:
    cohort_id: uuid.UUID
    encoders: tuple[str, str]
    terms: list[str]
    step: CompareEncoders


def studies_with(db: Session, analysis: Analysis) -> Sequence[Study]:
    return db.scalars(select(Study).join(StudyMember).where(StudyMember.analysis_id == analysis.id)).all()


def request_comparisons(db: Session, studies: Sequence[Study]) -> None:
    for step in comparison_steps(studies):
        ensure(db, step)


def comparison_steps(studies: Sequence[Study]) -> list[CompareEncoders]:
    results = ([Result.model_validate(a.result) for a in study.analyses if a.finished_at] for study in studies)
    return [comparison.step for of_study in results for comparison in comparisons(of_study)]


def comparisons(results: Sequence[Result]) -> Iterator[Comparison]:
    """Within each cohort, between each two encoders that read text."""
    spaces: dict[uuid.UUID, dict[str, tuple[Result, Concepts]]] = defaultdict(dict)
    for result in results:
        if (concepts := result.recipe.concepts) and concepts.terms:
            spaces[result.recipe.cohort_id].setdefault(concepts.space.weights_sha256, (result, concepts))
    for cohort_id, of_cohort in spaces.items():
        for pair in combinations(sorted(of_cohort.values(), key=lambda side: side[1].space.encoder), 2):
            (one, its), (other, theirs) = pair
            terms, ours, others = [t for t in its.terms if t in theirs.terms], _slides(one), _slides(other)
            if terms and (slides := [slide for slide in ours if slide in others]):
                scorers = (
                    _scorer(one, its, terms, [ours[s] for s in slides]),
                    _scorer(other, theirs, terms, [others[s] for s in slides]),
                )
                step = CompareEncoders(scorers=scorers, slide_mpp=[mpp for _, mpp in slides])
                yield Comparison(cohort_id, (its.space.encoder, theirs.space.encoder), terms, step)


def _slides(result: Result) -> dict[tuple[str, float], str]:
    """The features that concepts are scored on, by the slide's content and scale."""
    scans = ((result.recipe.sources[source].scan, key) for source, key in result.concept_features.items())
    return {(scan.sha256, scan.mpp): key for scan, key in scans if scan}


def _scorer(result: Result, concepts: Concepts, terms: list[str], features: list[str]) -> Scorer:
    read, positions = concepts.reading(concepts.terms), [concepts.terms.index(term) for term in terms]
    assert read is not None
    return Scorer(terms=read.key, positions=positions, projection=result.projection, features=features)
