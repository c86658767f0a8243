import itertools
import uuid
from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import StreamingResponse
from sqlalchemy import Select

from slidesage.figures.spreadsheets import as_csv
from slidesage_backend.accounts.access import Admin, Caller
from slidesage_backend.audit.reading import EntryOut, Filter, entries_out
from slidesage_backend.audit.tables import AuditEntry
from slidesage_backend.database import now
from slidesage_backend.paging import EndlessPaging

router = APIRouter(tags=["Audit log"])

Filtered = Annotated[Filter, Depends()]
_ROWS_AT_ONCE = 5000


class Csv(StreamingResponse):
    media_type = "text/csv"


@router.get("/audit-log")
def list_log(only: Filtered, page: EndlessPaging, caller: Admin) -> list[EntryOut]:
    """Of the whole server, the newest first."""
    return _listed(caller, only.entries(), page)


@router.get("/audit-log.csv", response_class=Csv)
def download_log(only: Filtered, caller: Admin) -> Csv:
    return _exported(caller, only.entries())


@router.get("/cohorts/{cohort_id}/audit-log")
def list_cohorts_log(cohort_id: uuid.UUID, only: Filtered, page: EndlessPaging, caller: Caller) -> list[EntryOut]:
    """The newest first. Views of one thing by one person count once in ten minutes."""
    return _listed(caller, only.entries().filter_by(cohort_id=cohort_id), page)


@router.get("/cohorts/{cohort_id}/audit-log.csv", response_class=Csv)
def download_cohorts_log(cohort_id: uuid.UUID, only: Filtered, caller: Caller) -> Csv:
    return _exported(caller, only.entries().filter_by(cohort_id=cohort_id))


def _listed(caller: Caller, entries: Select[AuditEntry], page: EndlessPaging) -> list[EntryOut]:
    with caller.site.reading() as db:
        return entries_out(db, caller.user_id, db.scalars(page.cut(db, entries)).all())


def _exported(caller: Caller, entries: Select[AuditEntry]) -> Csv:
    so_far = entries.where(AuditEntry.created_at <= now()).limit(_ROWS_AT_ONCE)

    def parts() -> Iterator[bytes]:
        for offset in itertools.count(0, _ROWS_AT_ONCE):
            with caller.site.reading() as db:
                part = entries_out(db, caller.user_id, db.scalars(so_far.offset(offset)).all())
            if not part:
                return
            text = as_csv([entry.model_dump(mode="json") | {"slides": ", ".join(entry.slides)} for entry in part])
            yield text.partition(b"\n")[2] if offset else text

    return Csv(parts(), headers={"Content-Disposition": "attachment; filename=audit-log.csv"})
