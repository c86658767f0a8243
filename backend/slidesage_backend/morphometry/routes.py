import uuid
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import FileResponse
from sqlalchemy.orm import Session

from slidesage_backend.accounts.access import Caller
from slidesage_backend.errors import ConflictError
from slidesage_backend.morphometry import service
from slidesage_backend.morphometry.plan import Result
from slidesage_backend.morphometry.schemas import MeasuredOut, MeasurementOut, measured_out
from slidesage_backend.morphometry.settings import MeasurementSettings
from slidesage_backend.morphometry.tables import Measurement
from slidesage_backend.outlines.routes import OwnCohort
from slidesage_backend.runs import service as runs
from slidesage_backend.segmenters.service import get_segmenter

router = APIRouter(prefix="/cohorts/{cohort_id}/measurement", tags=["Morphometry"])


@router.get("")
def get_measurement(cohort: OwnCohort, caller: Caller) -> MeasurementOut:
    with caller.site.reading() as db:
        return _out(db, service.measurement_of(db, cohort))


@router.put("")
def change_measurement(cohort: OwnCohort, body: MeasurementSettings, caller: Caller) -> MeasurementOut:
    """Its results stay, marked as out of date, until it is started again and finishes."""
    body.checked_thresholds()
    with caller.site.writing() as db:
        measurement = service.measurement_of(db, cohort)
        if body.segmenter and body.segmenter != measurement.settings.segmenter:
            get_segmenter(db, caller.user_id, body.segmenter)
        if measurement.state == "running" and body != measurement.settings:
            raise ConflictError("The slides are being measured. Cancel that before changing the settings.")
        measurement.stored_settings = body.model_dump(mode="json")
        db.add(measurement)
        return _out(db, measurement)


@router.post("/start")
def start_measurement(cohort: OwnCohort, caller: Caller) -> MeasurementOut:
    """Start, resume or update. Only what is missing is computed."""
    with caller.site.writing() as db:
        service.start(db, measurement := service.measurement_of(db, cohort))
        return _out(db, measurement)


@router.post("/cancel")
def cancel_measurement(cohort: OwnCohort, caller: Caller) -> MeasurementOut:
    """The slides that are done are kept."""
    with caller.site.writing() as db:
        runs.cancel(db, measurement := service.measurement_of(db, cohort), service.plan_of)
        return _out(db, measurement)


@router.get("/results")
def get_measured(cohort: OwnCohort, caller: Caller) -> MeasuredOut:
    """What was measured on each slide, and what was repaired or left out."""
    with caller.site.reading() as db:
        return measured_out(db, caller.site, _result(db, cohort))


@router.get("/downloads/{name}", response_class=FileResponse)
def download_measured(cohort: OwnCohort, name: Literal["slides.csv", "objects.csv"], caller: Caller) -> FileResponse:
    with caller.site.reading() as db:
        return FileResponse(caller.site.artifact(_result(db, cohort).table) / name, filename=name)


def _result(db: Session, cohort_id: uuid.UUID) -> Result:
    if (result := service.measurement_of(db, cohort_id).result) is None:
        raise ConflictError("Nothing has been measured yet. Start measuring, and wait until it is done.")
    return Result(**result)


def _out(db: Session, measurement: Measurement) -> MeasurementOut:
    status, dated = runs.status(db, measurement, service.plan_of), service.is_out_of_date(db, measurement)
    return MeasurementOut(settings=measurement.settings, out_of_date=dated, **status)
