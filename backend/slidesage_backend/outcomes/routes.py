import uuid

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import select

from slidesage.outcomes.mapping import Outcome
from slidesage.outcomes.reading import read_outcomes
from slidesage.outcomes.suggestions import read_outcome_table
from slidesage.outcomes.tables import MOST_BYTES, Table
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.usage import refuse_if_used
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts.service import all_within, get_cohort, get_visible, get_within
from slidesage_backend.errors import ConflictError
from slidesage_backend.outcomes import previews, schemas, service
from slidesage_backend.outcomes.schemas import OutcomeSetIn, OutcomeSetOut, OutcomeSource, TableContents
from slidesage_backend.outcomes.tables import OutcomeSet, OutcomeTable
from slidesage_backend.paging import Paging
from slidesage_backend.schema import RAW_BODY, Name, read_body

router = APIRouter(tags=["Outcomes"])


@router.post("/cohorts/{cohort_id}/tables", status_code=201, openapi_extra=RAW_BODY)
async def upload_table(cohort_id: uuid.UUID, name: Name, request: Request, caller: Caller) -> TableContents:
    """The body is a CSV, TSV or Excel file."""

    def store(content: bytes) -> TableContents:
        table = read_outcome_table(content)
        with caller.site.writing() as db:
            stored = service.store_table(db, caller.site, get_cohort(db, caller.user_id, cohort_id).id, name, content)
        return previews.contents(stored, table)

    return await run_in_threadpool(store, await read_body(request, MOST_BYTES))


@router.get("/cohorts/{cohort_id}/tables")
def list_tables(cohort_id: uuid.UUID, caller: Caller, page: Paging) -> list[schemas.TableOut]:
    with caller.site.reading() as db:
        stored = all_within(db, get_cohort(db, caller.user_id, cohort_id).id, OutcomeTable)
        return [schemas.TableOut.model_validate(table) for table in page.of(stored)]


@router.get("/tables/{table_id}")
def get_table(table_id: uuid.UUID, caller: Caller, sheet: str | None = None) -> TableContents:
    with caller.site.reading() as db:
        stored = get_visible(db, caller.user_id, OutcomeTable, table_id)
    return previews.contents(stored, service.parsed(service.table_path(caller.site, stored), sheet))


@router.delete("/tables/{table_id}", status_code=204)
def delete_table(table_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        stored = get_visible(db, caller.user_id, OutcomeTable, table_id)
        if used := db.scalar(select(OutcomeSet).where(OutcomeSet.table_id == stored.id)):
            raise ConflictError(f"The outcome '{used.name}' comes from this table. Delete that first.")
        put_in_bin(db, caller.user_id, stored)


@router.post("/cohorts/{cohort_id}/outcome-sets/preview")
def preview_outcomes(cohort_id: uuid.UUID, body: OutcomeSource, caller: Caller) -> schemas.OutcomePreview:
    """The counts, the curve and the matching that a mapping gives. Nothing is stored."""
    _, table = _table_of(cohort_id, body, caller)
    with caller.site.reading() as db:
        slides = previews.candidates_of(db, cohort_id)
    return previews.preview(table, body.mapping, slides)


@router.post("/cohorts/{cohort_id}/outcome-sets", status_code=201)
def confirm_outcomes(cohort_id: uuid.UUID, body: OutcomeSetIn, caller: Caller) -> OutcomeSetOut:
    table, outcomes = _read(cohort_id, body, caller)
    with caller.site.writing() as db:
        service.confirm(
            db, outcome_set := OutcomeSet(cohort_id=cohort_id, name=body.name), table, body.mapping, outcomes
        )
        return OutcomeSetOut.model_validate(outcome_set)


@router.get("/cohorts/{cohort_id}/outcome-sets")
def list_outcome_sets(cohort_id: uuid.UUID, caller: Caller, page: Paging) -> list[OutcomeSetOut]:
    with caller.site.reading() as db:
        outcome_sets = all_within(db, get_cohort(db, caller.user_id, cohort_id).id, OutcomeSet)
        return [OutcomeSetOut.model_validate(outcome_set) for outcome_set in page.of(outcome_sets)]


@router.put("/outcome-sets/{outcome_set_id}")
def replace_outcomes(outcome_set_id: uuid.UUID, body: OutcomeSetIn, caller: Caller) -> OutcomeSetOut:
    """For newer follow-up, or another mapping. Analyses that used the old outcomes become out of date."""
    with caller.site.reading() as db:
        cohort_id = get_visible(db, caller.user_id, OutcomeSet, outcome_set_id).cohort_id
    table, outcomes = _read(cohort_id, body, caller)
    with caller.site.writing() as db:
        outcome_set = get_within(db, cohort_id, OutcomeSet, outcome_set_id)
        outcome_set.name = body.name
        service.confirm(db, outcome_set, table, body.mapping, outcomes)
        return OutcomeSetOut.model_validate(outcome_set)


@router.delete("/outcome-sets/{outcome_set_id}", status_code=204)
def delete_outcome_set(outcome_set_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        outcome_set = get_visible(db, caller.user_id, OutcomeSet, outcome_set_id)
        refuse_if_used(db, caller.user_id, "this outcome", lambda analysis: analysis.outcome_set_id == outcome_set.id)
        put_in_bin(db, caller.user_id, outcome_set)


def _table_of(cohort_id: uuid.UUID, source: OutcomeSource, caller: Caller) -> tuple[OutcomeTable, Table]:
    with caller.site.reading() as db:
        stored = get_within(db, get_cohort(db, caller.user_id, cohort_id).id, OutcomeTable, source.table_id)
    return stored, service.parsed(service.table_path(caller.site, stored), source.mapping.sheet)


def _read(cohort_id: uuid.UUID, source: OutcomeSource, caller: Caller) -> tuple[OutcomeTable, list[Outcome]]:
    stored, table = _table_of(cohort_id, source, caller)
    return stored, read_outcomes(table, source.mapping)
