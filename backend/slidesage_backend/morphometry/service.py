"""A cohort's measurement, and its handcrafted features from either source."""

import uuid
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.morphometry.aggregation import SlideTable
from slidesage.morphometry.storage import load_table
from slidesage_backend.artifacts.morphometry_steps import TABLE, ImportHandcrafted
from slidesage_backend.caching import kept
from slidesage_backend.cohorts.service import get_within
from slidesage_backend.errors import ConflictError
from slidesage_backend.jobs.service import check_again
from slidesage_backend.morphometry.plan import MeasurementPlan, Recipe, Result, freeze
from slidesage_backend.morphometry.settings import MeasurementSettings
from slidesage_backend.morphometry.tables import HandcraftedTable, Measurement
from slidesage_backend.runs import service as runs
from slidesage_backend.site import Site


def measurement_of(db: Session, cohort_id: uuid.UUID) -> Measurement:
    """Until it is first changed or started, it has the defaults and is not stored."""
    return db.scalar(select(Measurement).filter_by(cohort_id=cohort_id)) or Measurement(
        cohort_id=cohort_id, stored_settings=MeasurementSettings().model_dump(mode="json"), state="new"
    )


def plan_of(db: Session, measurement: Measurement) -> MeasurementPlan:
    return MeasurementPlan(db, Recipe.model_validate(measurement.recipe))


def start(db: Session, measurement: Measurement) -> None:
    recipe = freeze(db, measurement.cohort_id, measurement.settings)
    runs.start(db, measurement, recipe, recipe.reads)


def is_out_of_date(db: Session, measurement: Measurement) -> bool:
    if not measurement.result or measurement.state == "running":
        return False
    try:
        return freeze(db, measurement.cohort_id, measurement.settings) != Result(**measurement.result).recipe
    except SlideSageError:
        return True


def read_again(db: Session, table: HandcraftedTable) -> None:
    check_again(db, table, ImportHandcrafted(request=uuid.uuid4(), paths=table.paths, statistic=table.statistic))


def table_key(db: Session, cohort_id: uuid.UUID, table_id: uuid.UUID | None) -> str:
    """Of an imported table or, without one, of what was last measured."""
    if table_id:
        table = get_within(db, cohort_id, HandcraftedTable, table_id)
        if table.check_result is None:
            raise ConflictError(table.check_error or f"The table '{table.name}' is still being read. Wait for it.")
        return table.check_key
    if (result := measurement_of(db, cohort_id).result) is None:
        raise ConflictError("There are no handcrafted features yet. Measure the outlines, or import a table.")
    return str(result["table"])


def stored_table(site: Site, key: str) -> SlideTable:
    return _loaded(site.artifact(key) / TABLE)


@kept
def _loaded(path: Path) -> SlideTable:
    return load_table(path)
