"""Routes for tables of handcrafted features that were measured elsewhere."""

import uuid
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from slidesage.outcomes.tables import MOST_BYTES
from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.morphometry_steps import SLIDES_CSV
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts.service import all_within, get_visible
from slidesage_backend.errors import ConflictError
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.morphometry import service
from slidesage_backend.morphometry.settings import Statistic
from slidesage_backend.morphometry.tables import HandcraftedTable
from slidesage_backend.outlines.files import discard_upload, store_upload
from slidesage_backend.outlines.routes import OwnCohort
from slidesage_backend.paging import Paging
from slidesage_backend.schema import RAW_BODY, Input, Name, Output, read_body

router = APIRouter(tags=["Morphometry"])


class HandcraftedTableIn(Input):
    name: Name
    statistic: Statistic = "mean"
    """How a slide's objects become one value, where the files have a row for each object."""


class HandcraftedTableOut(Output):
    id: uuid.UUID
    name: str
    files: int
    status: Literal["empty", "checking", "ok", "refused"]
    problem: str | None
    definition: str | None = None
    rows: int | None = None
    features: int | None = None
    notes: tuple[str, ...] = ()


@router.post("/cohorts/{cohort_id}/handcrafted-tables", status_code=201)
def create_handcrafted_table(cohort: OwnCohort, body: HandcraftedTableIn, caller: Caller) -> HandcraftedTableOut:
    """Then add its files."""
    with caller.site.writing() as db:
        db.add(table := HandcraftedTable(cohort_id=cohort, **body.model_dump()))
        db.flush()
        return _out(table)


@router.get("/cohorts/{cohort_id}/handcrafted-tables")
def list_handcrafted_tables(cohort: OwnCohort, caller: Caller, page: Paging) -> list[HandcraftedTableOut]:
    with caller.site.reading() as db:
        return [_out(table) for table in page.of(all_within(db, cohort, HandcraftedTable))]


@router.post("/handcrafted-tables/{table_id}/files", openapi_extra=RAW_BODY)
async def add_handcrafted_file(
    table_id: uuid.UUID, name: Name, request: Request, caller: Caller, more_follow: bool = False
) -> HandcraftedTableOut:
    """The body is one table with a row for each slide, or one of several with a row for each object."""

    def store(content: bytes) -> HandcraftedTableOut:
        with caller.site.reading() as db:
            cohort_id = get_visible(db, caller.user_id, HandcraftedTable, table_id).cohort_id
        state = store_upload(caller.site, cohort_id, content)
        with caller.site.writing() as db:
            table = get_visible(db, caller.user_id, HandcraftedTable, table_id)
            if name in table.paths:
                discard_upload(caller.site, table.paths[name])
            table.paths = table.paths | {name: state.path}
            if not more_follow:
                service.read_again(db, table)
            return _out(table)

    return await run_in_threadpool(store, await read_body(request, MOST_BYTES))


@router.get("/handcrafted-tables/{table_id}/slides.csv", response_class=FileResponse)
def download_handcrafted_table(table_id: uuid.UUID, caller: Caller) -> FileResponse:
    """As it was understood, with a row for each slide."""
    with caller.site.reading() as db:
        key = service.table_key(db, get_visible(db, caller.user_id, HandcraftedTable, table_id).cohort_id, table_id)
    return FileResponse(caller.site.artifact(key) / SLIDES_CSV, filename=SLIDES_CSV)


@router.delete("/handcrafted-tables/{table_id}", status_code=204)
def delete_handcrafted_table(table_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        table = get_visible(db, caller.user_id, HandcraftedTable, table_id)
        if fusion := next((s for s in all_within(db, table.cohort_id, Fusion) if s.settings.table == table.id), None):
            raise ConflictError(f"The fusion study '{fusion.name}' uses this table. Change or delete that first.")
        put_in_bin(db, caller.user_id, table)


def _out(table: HandcraftedTable) -> HandcraftedTableOut:
    read = table.check_result
    status = "ok" if read else "refused" if table.check_error else "checking" if table.check_key else "empty"
    known = {"id": table.id, "name": table.name, "files": len(table.paths), "problem": table.check_error}
    return HandcraftedTableOut.model_validate(known | {"status": status} | (read.summary if read else {}))
