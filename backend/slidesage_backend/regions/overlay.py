"""Which outlines the viewer shows on a slide, and what has been measured of them."""

import uuid

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.morphometry.definitions import DEFINITIONS
from slidesage.morphometry.features import FAMILIES
from slidesage.outlines.classes import STRUCTURES, classes_of
from slidesage_backend.artifacts.morphometry_steps import FindOutlines
from slidesage_backend.artifacts.summaries import summaries
from slidesage_backend.jobs.service import jobs_by_key
from slidesage_backend.morphometry.plan import Result
from slidesage_backend.morphometry.service import measurement_of
from slidesage_backend.outlines.schemas import StructureOut, structures_out
from slidesage_backend.outlines.service import CohortOutlines, outlined, outlines_of
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.regions.service import tallies_in
from slidesage_backend.schema import Output
from slidesage_backend.slides.tables import Slide


class Measure(Output):
    name: str
    title: str
    unit: str
    family: str
    usual: tuple[float, float] | None
    """Its 1st and 99th percentile over the cohort's structures."""


class OutlineOverlay(Output):
    key: str | None
    """Of the slide's imported or predicted outlines, before any correction."""
    checking: bool
    problem: str | None
    structures: list[StructureOut]
    """Those of the presets, and the others that the cohort has. A class keeps its colour from slide to slide."""
    objects: str | None
    """The key of the slide's latest measurements."""
    measures: list[Measure]


def has_files(db: Session, cohort_id: uuid.UUID) -> bool:
    """Far cheaper to tell than a large cohort's outlines are to match with its slides."""
    return db.scalar(select(OutlineFile.id).filter_by(cohort_id=cohort_id).limit(1)) is not None


def overlay_of(db: Session, cohort_id: uuid.UUID, slide: Slide) -> OutlineOverlay:
    cohort = outlines_of(db, cohort_id) if has_files(db, cohort_id) else CohortOutlines([], [], {})
    stored = measurement_of(db, cohort_id).result
    result = Result(**stored) if stored else None
    fit = cohort.fits[slide.id].key if slide.id in cohort.fits else None
    key = (result and _predicted(db, result, slide, fit)) or fit
    found, job = outlined(db, [key or ""]).get(key or ""), jobs_by_key(db, [key or ""]).get(key or "")
    files = [file for file in cohort.files if cohort.slide_of[file.id] is slide]
    problems = [*(file.check_error for file in files), found and found.problem, job and job.error]
    problem = next(filter(None, problems), None)
    objects = next((one.objects for one in result.slides if one.id == slide.id), None) if result else None
    others = {*classes_of(cohort.classes), *tallies_in(db, cohort_id).structures, *(found.counts if found else ())}
    return OutlineOverlay(
        key=key if found and not found.problem else None,
        checking=bool(files and not problem and (cohort.is_busy or (key and not found))),
        problem=problem,
        structures=structures_out([*STRUCTURES, *sorted(others)]),
        objects=objects,
        measures=_measures(db, result) if result and objects else [],
    )


def _predicted(db: Session, result: Result, slide: Slide, fit: str | None) -> str | None:
    """They include the slide's imported outlines, so a file that has changed since takes their place."""
    if (measured := next((one for one in result.slides if one.id == slide.id), None)) is None:
        return None
    found, given = outlined(db, [measured.outlines])[measured.outlines], result.recipe.fits.get(measured.name)
    key = found.corrects or measured.outlines
    same = result.recipe.settings.predict_everywhere or fit == (given and given.key)
    return key if key.startswith(FindOutlines.kind) and same and found.slide_sha256 == slide.survey.sha256 else None


def _measures(db: Session, result: Result) -> list[Measure]:
    ranges = summaries(db, [result.table])[result.table].get("ranges", {})
    return [
        Measure(name=one.name, title=one.title, unit=one.unit, family=FAMILIES[one.family], usual=ranges.get(one.name))
        for one in DEFINITIONS[result.recipe.settings.definition].features
    ]
