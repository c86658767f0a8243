"""Every kind of run, for the two things that concern them all: what runs next, and what may not be cleaned up."""

from collections.abc import Callable, Iterator
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.fusions import service as fusions
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.jobs.waiting import advance_each
from slidesage_backend.morphometry import service as measurements
from slidesage_backend.morphometry.tables import HandcraftedTable, Measurement
from slidesage_backend.outlines.service import outlines_of
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.runs import service
from slidesage_backend.runs.plans import Plan
from slidesage_backend.runs.tables import Run
from slidesage_backend.segmenters.tables import SavedSegmenter
from slidesage_backend.site import Site

_PLANS: dict[type[Run], Callable[[Session, Any], Plan]] = {Measurement: measurements.plan_of, Fusion: fusions.plan_of}


def advance_runs(site: Site) -> None:
    for table in _PLANS:
        advance_each(site, table, lambda site, run_id: [_advance])


def _advance(db: Session, run: Run) -> None:
    service.advance(db, run, _PLANS[type(run)](db, run))


def keys_of_morphometry(db: Session) -> Iterator[str]:
    for table in _PLANS:
        for wanted, shown in db.execute(select(table.wanted_keys, table.result_keys)):
            yield from (*wanted, *shown)
    for checked in (OutlineFile, HandcraftedTable, SavedSegmenter):
        yield from db.scalars(select(checked.check_key))
    for segmenter in db.scalars(select(SavedSegmenter)):
        yield from () if segmenter.card else segmenter.outline_keys
    for cohort_id in db.scalars(select(OutlineFile.cohort_id).distinct()):
        yield from (step.key for step in outlines_of(db, cohort_id).fits.values())
