"""What a finished analysis says of each concept that was tried: one matrix product, with no feature file opened."""

import uuid
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sqlalchemy.orm import Session

from slidesage.arrays import Floats
from slidesage.concepts.directions import text_direction
from slidesage.concepts.evidence import Evidence, as_tried, examine
from slidesage.errors import ConceptError, SlideSageError
from slidesage.findings import ConceptFinding, GalleryPatch
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts import files
from slidesage_backend.caching import kept
from slidesage_backend.jobs.service import jobs_by_key
from slidesage_backend.results.stored import Stored
from slidesage_backend.tries.marks import background_of, marked_direction
from slidesage_backend.tries.service import term_step, tries_of
from slidesage_backend.tries.tables import Marks, Try

NO_TEXT = "This analysis has no encoder that reads text, or no concepts. Mark example patches instead."


@dataclass(frozen=True)
class Scored:
    direction: Floats
    evidence: Evidence
    gallery: list[GalleryPatch]


@dataclass(frozen=True)
class Answer:
    id: uuid.UUID
    name: str
    marks: Marks | None
    scored: Scored | None = None
    problem: str | None = None

    @property
    def state(self) -> Literal["waiting", "done", "failed"]:
        return "done" if self.scored else "failed" if self.problem else "waiting"


def answers_of(db: Session, analysis: Analysis, stored: Stored) -> tuple[list[Answer], int]:
    """Those that stand, and the number of all tries. One that the dictionary has since taken in is its concept now."""
    tries, taken = tries_of(db, analysis), {concept.name.casefold() for concept in stored.measured.concepts}
    standing = (one for one in tries if not one.discarded and one.name.casefold() not in taken)
    return [_answer(db, stored, one) for one in standing], len(tries)


def as_findings(answers: list[Answer], tries: int) -> list[ConceptFinding]:
    done = [(answer.marks, answer.scored) for answer in answers if answer.scored]
    corrected = as_tried([scored.evidence for _, scored in done], discarded=tries - len(done))
    return [
        ConceptFinding(
            **vars(evidence), family="tried", background=background_of(marks) if marks else None, gallery=scored.gallery
        )
        for evidence, (marks, scored) in zip(corrected, done, strict=True)
    ]


def _answer(db: Session, stored: Stored, one: Try) -> Answer:
    try:
        source = one.marks or _read_term(db, stored, one.name)
        return Answer(one.id, one.name, one.marks, _scored(stored, one.name, source) if source else None)
    except SlideSageError as error:
        return Answer(one.id, one.name, one.marks, problem=str(error))


def _read_term(db: Session, stored: Stored, term: str) -> str | None:
    """The key of its vectors, once they are there."""
    if (step := term_step(stored.recipe, term)) is None:
        raise ConceptError(NO_TEXT)
    job = jobs_by_key(db, [step.key]).get(step.key)
    if job is None or job.state in ("failed", "cancelled"):
        raise ConceptError(job.error if job and job.error else "The term was not read. Try it again.")
    return step.key if job.state == "done" else None


@kept
def _scored(stored: Stored, name: str, source: Marks | str) -> Scored:
    if isinstance(source, Marks):
        direction = marked_direction(stored, source)
    else:
        direction = text_direction(np.load(stored.site.artifact(source) / files.VECTORS)[0])
    endpoint = stored.measured.assessment.endpoint(stored.recipe.roster.observed)
    (evidence,), _ = examine([name], direction[None], stored.attended, stored.ranking, endpoint)
    return Scored(direction, evidence, stored.scored.gallery(stored.attended, direction))
