import uuid

from fastapi import APIRouter
from sqlalchemy import select

from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses import orchestration
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.clean_up import clean_up
from slidesage_backend.cohorts import service
from slidesage_backend.cohorts.schemas import CohortChange, CohortIn, CohortOut, cohort_out
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.paging import Paging

router = APIRouter(prefix="/cohorts", tags=["Cohorts"])


@router.get("")
def list_cohorts(caller: Caller, page: Paging) -> list[CohortOut]:
    with caller.site.reading() as db:
        visible = select(Cohort).where(Cohort.id.in_(service.visible_to(caller.user_id)))
        cohorts = db.scalars(page.cut(db, visible.order_by(Cohort.created_at.desc())))
        return [cohort_out(db, cohort, caller.user_id) for cohort in cohorts]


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
    """With its uploads, tables, analyses and features. Files that were imported in place stay."""
    with caller.site.writing() as db:
        cohort = service.get_cohort(db, caller.user_id, cohort_id)
        for analysis in service.all_within(db, cohort.id, Analysis):
            orchestration.cancel(db, analysis)
        db.flush()
        db.delete(cohort)
    clean_up(caller.site)
