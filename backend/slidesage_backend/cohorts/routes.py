import uuid

from fastapi import APIRouter
from sqlalchemy import select

from slidesage_backend.accounts.access import Caller
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts import service
from slidesage_backend.cohorts.schemas import CohortChange, CohortIn, CohortOut, cohort_out, cohorts_out
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.paging import Paging

router = APIRouter(prefix="/cohorts", tags=["Cohorts"])


@router.get("")
def list_cohorts(caller: Caller, page: Paging) -> list[CohortOut]:
    with caller.site.reading() as db:
        visible = select(Cohort).where(Cohort.id.in_(service.visible_to(caller.user_id)))
        cohorts = db.scalars(page.cut(db, visible.order_by(Cohort.created_at.desc())))
        return cohorts_out(db, cohorts.all(), caller.user_id)


@router.post("", status_code=201)
def create_cohort(body: CohortIn, caller: Caller) -> CohortOut:
    with caller.site.writing() as db:
        cohort = service.create_cohort(db, caller.user_id, body.name)
        cohort.stain = body.stain
        return cohort_out(db, cohort, caller.user_id)


@router.get("/{cohort_id}")
def get_cohort(cohort_id: uuid.UUID, caller: Caller) -> CohortOut:
    with caller.site.reading() as db:
        return cohort_out(db, service.get_cohort(db, caller.user_id, cohort_id), caller.user_id)


@router.patch("/{cohort_id}")
def change_cohort(cohort_id: uuid.UUID, body: CohortChange, caller: Caller) -> CohortOut:
    with caller.site.writing() as db:
        cohort = service.get_cohort(db, caller.user_id, cohort_id)
        cohort.name, cohort.stain = body.name or cohort.name, body.stain or cohort.stain
        return cohort_out(db, cohort, caller.user_id)


@router.delete("/{cohort_id}", status_code=204)
def delete_cohort(cohort_id: uuid.UUID, caller: Caller) -> None:
    """It goes to the bin with all that it holds."""
    with caller.site.writing() as db:
        put_in_bin(db, caller.user_id, service.get_cohort(db, caller.user_id, cohort_id))
