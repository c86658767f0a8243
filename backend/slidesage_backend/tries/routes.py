import time
import uuid
from typing import Annotated

from fastapi import APIRouter, Query

from slidesage.concepts.dictionary import tidy_terms
from slidesage.errors import ConceptError
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import get_visible
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.tables import UNDER_WAY
from slidesage_backend.results.access import Artifacts, finished
from slidesage_backend.results.schemas import ConceptResult, Patch, TryOut, concept_result, patches_out
from slidesage_backend.schema import Input, Name, Output
from slidesage_backend.site import Site
from slidesage_backend.tries import marks as marked
from slidesage_backend.tries.answers import NO_TEXT
from slidesage_backend.tries.service import record_try, term_step, tries_of
from slidesage_backend.tries.tables import Marks

router = APIRouter(prefix="/analyses/{analysis_id}", tags=["Concepts"])


class TryIn(Input):
    name: Name
    """The term itself, unless there are marks."""
    marks: Marks | None = None


class Tried(TryOut):
    concept: ConceptResult | None
    """Null until it is done."""


class Nearest(Output):
    examples: list[Patch]
    counter_examples: list[Patch]
    nearest: list[Patch]


@router.post("/tries")
def try_concept(
    body: TryIn, stored: Artifacts, caller: Caller, wait_s: Annotated[float, Query(ge=0, le=30)] = 5
) -> Tried:
    """Ask about a term, or about marked patches. It then appears in the results, and has a gallery and maps.

    A term is read by a worker. One that is still `waiting` after `wait_s` will turn up in the results' `tries`.
    New marks under an old name refine that concept, and count as another try.
    """
    name = " ".join(tidy_terms([body.name]))
    taken = [*stored.measured.concepts, *(stored.measured.artefacts if body.marks else [])]
    if any(concept.name.casefold() == name.casefold() for concept in taken) or not name:
        raise ConflictError(f"'{name}' is among the concepts or the artefacts already. Give another name.")
    step = None if body.marks else term_step(stored.recipe, name)
    if body.marks:
        marked.marked_direction(stored, body.marks)  # So that marks that cannot be used do not count as a try.
    elif step is None:
        raise ConceptError(NO_TEXT)
    with caller.site.writing() as db:
        tried = record_try(db, get_visible(db, caller.user_id, Analysis, stored.analysis_id), name, body.marks)
        if step:
            jobs.ensure(db, step)
    if step:
        caller.site.send_new_jobs()
        _ = stored.ranking  # Drawn while the worker reads the term.
        _wait_for(caller.site, step.key, wait_s)
    results = finished(stored.analysis_id, caller)
    if (answer := next((answer for answer in results.tried if answer.id == tried.id), None)) is None:
        raise NotFoundError("concept")
    concept = concept_result(results, results.concept(name)) if answer.scored else None
    return Tried(**dict(TryOut.model_validate(answer)), concept=concept)


@router.delete("/tries/{try_id}", status_code=204)
def discard_try(analysis_id: uuid.UUID, try_id: uuid.UUID, caller: Caller) -> None:
    """It leaves the profile, but still counts in the correction of the others."""
    with caller.site.writing() as db:
        tries = {one.id: one for one in tries_of(db, get_visible(db, caller.user_id, Analysis, analysis_id))}
        if try_id not in tries:
            raise NotFoundError("concept")
        tries[try_id].discarded = True


@router.post("/nearest")
def find_nearest(body: Marks, stored: Artifacts) -> Nearest:
    """The patches across the cohort that are most like the marked ones. It shows no statistic, so it is no try."""
    examples, counter_examples = (
        patches_out(stored, (marked.marked_patch(stored, spot)[0] for spot in spots))
        for spots in (body.examples, body.counter_examples)
    )
    nearest = patches_out(stored, marked.nearest(stored, body))
    return Nearest(examples=examples, counter_examples=counter_examples, nearest=nearest)


def _wait_for(site: Site, key: str, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with site.reading() as db:
            if not any(job.state in UNDER_WAY for job in jobs.jobs_by_key(db, [key]).values()):
                return
        time.sleep(0.02)
