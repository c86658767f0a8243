import uuid

from fastapi import APIRouter

from slidesage_backend.accounts.access import Caller
from slidesage_backend.purging import service
from slidesage_backend.purging.preview import Purge
from slidesage_backend.schema import Input, Name

router = APIRouter(prefix="/cohorts/{cohort_id}/purges", tags=["Bin"])


class Whom(Input):
    patient: Name
    """Their id in the outcome table or, without one, what their slides' names start with."""


class PurgeIn(Whom):
    key: str | None = None
    """The preview's."""


@router.post("/preview")
def preview_purge(cohort_id: uuid.UUID, body: Whom, caller: Caller) -> Purge:
    """What a purge would take, and what it cannot reach. It changes nothing."""
    return service.preview(caller.site, caller.user_id, cohort_id, body.patient)


@router.post("")
def purge_patient(cohort_id: uuid.UUID, body: PurgeIn, caller: Caller) -> Purge:
    """For good, and from the bin too. Files that were imported in place are not touched."""
    return service.purge(caller.site, caller.user_id, cohort_id, body.patient, body.key)
