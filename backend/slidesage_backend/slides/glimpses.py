"""The pictures that a slide's check has made, which a list asks for by the thousand."""

import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import BackgroundTasks, Depends, Request
from sqlalchemy import select

from slidesage_backend.accounts.access import Caller
from slidesage_backend.audit.recording import note_glimpse
from slidesage_backend.cohorts.service import visible_to
from slidesage_backend.errors import NotFoundError
from slidesage_backend.slides.tables import CohortSlide, Slide


async def _pictures(
    slide_id: uuid.UUID, request: Request, afterwards: BackgroundTasks, caller: Caller
) -> Callable[[str, str], Path]:
    def picture(file: str, what: str) -> Path:
        """One query finds it, and the cohort that the audit log counts it as a view of."""
        visible = CohortSlide.cohort_id.in_(visible_to(caller.user_id))
        query = select(Slide.check_key, CohortSlide.cohort_id).join(CohortSlide).where(Slide.id == slide_id, visible)
        with caller.site.reading() as db:
            if (found := db.execute(query).first()) is None:
                raise NotFoundError("slide")
        if not (path := caller.site.artifact(found.check_key) / file).exists():
            raise NotFoundError(what)
        note_glimpse(request, caller, found.cohort_id, afterwards)
        return path

    return picture


Pictures = Annotated[Callable[[str, str], Path], Depends(_pictures)]
