"""What may not be deleted from under an analysis."""

import uuid
from collections.abc import Callable

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.errors import ConflictError
from slidesage_backend.sharing.service import role_in


def refuse_if_used(db: Session, user_id: uuid.UUID, what: str, uses: Callable[[Analysis], bool]) -> None:
    if analysis := next(filter(uses, db.scalars(select(Analysis))), None):
        if role_in(db, user_id, analysis.cohort_id) is None:
            raise ConflictError(f"A cohort that is no longer shared with you uses {what}, so it has to stay.")
        raise ConflictError(f"The analysis '{analysis.name}' uses {what}. Change or delete that first.")


def refuse_while_running(db: Session, cohort_id: uuid.UUID) -> None:
    if db.scalar(select(Analysis.id).filter_by(cohort_id=cohort_id, state="running")):
        raise ConflictError("An analysis of this cohort is running. Cancel it first, or wait for it.")
