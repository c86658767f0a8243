"""The dependencies of routes that read an analysis's results."""

import uuid
from typing import Annotated

from fastapi import Depends

from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import get_visible
from slidesage_backend.results.service import Results, results_of
from slidesage_backend.results.stored import Stored, stored_of


def finished(analysis_id: uuid.UUID, caller: Caller) -> Results:
    with caller.site.reading() as db:
        return results_of(db, caller.site, get_visible(db, caller.user_id, Analysis, analysis_id))


def _artifacts(analysis_id: uuid.UUID, caller: Caller) -> Stored:
    with caller.site.reading() as db:
        return stored_of(caller.site, get_visible(db, caller.user_id, Analysis, analysis_id))


Finished = Annotated[Results, Depends(finished)]
Artifacts = Annotated[Stored, Depends(_artifacts)]
"""Cheaper, for a route that needs no findings."""
