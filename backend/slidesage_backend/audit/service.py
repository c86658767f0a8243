import uuid
from collections.abc import Sequence
from contextvars import ContextVar

from sqlalchemy.orm import Session

from slidesage_backend.audit.tables import Action, AuditEntry
from slidesage_backend.riders import aboard

CALLERS_ADDRESS: ContextVar[str | None] = ContextVar("address", default=None)
"""Of the request that is being answered."""


def record(
    db: Session,
    user_id: uuid.UUID | None,
    action: Action,
    what: str,
    name: str | None = None,
    cohort_id: uuid.UUID | None = None,
) -> None:
    """For what the routes' own check cannot record. `name` is never a patient's, a slide's or a file's."""
    address = CALLERS_ADDRESS.get()
    db.add(AuditEntry(user_id=user_id, action=action, what=what, name=name, cohort_id=cohort_id, address=address))


def name_new_slides(slide_ids: Sequence[uuid.UUID]) -> None:
    """In the entry of the request that makes them, whose address cannot."""
    for entry in aboard():
        if isinstance(entry, AuditEntry):
            entry.slide_ids = list(map(str, slide_ids))
