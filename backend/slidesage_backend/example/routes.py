from fastapi import APIRouter

from slidesage_backend.accounts.access import Caller
from slidesage_backend.cohorts.schemas import CohortOut, cohort_out
from slidesage_backend.cohorts.service import get_cohort
from slidesage_backend.example import service

router = APIRouter(tags=["Cohorts"])


@router.post("/example")
def open_example(caller: Caller) -> CohortOut:
    """A simulated cohort in which necrosis shortens survival and lymphocytes lengthen it. It starts by itself."""
    cohort = service.open_example(caller.site, caller.user_id)
    with caller.site.reading() as db:
        return cohort_out(db, get_cohort(db, caller.user_id, cohort.id), caller.user_id)
