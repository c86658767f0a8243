"""Removing what nothing needs any more."""

import re
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from slidesage_backend.analyses.plan import keys_held_by
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import EmbedSlide
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.bin.tables import BinEntry
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.concepts.service import examples_folder
from slidesage_backend.concepts.tables import Concept
from slidesage_backend.database import in_runs, seeing_bin
from slidesage_backend.encoders.service import installations
from slidesage_backend.features.tables import FeatureFile
from slidesage_backend.jobs.tables import Job
from slidesage_backend.models.tables import Model
from slidesage_backend.morphometry.tables import HandcraftedTable
from slidesage_backend.outcomes.tables import OutcomeTable
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.runs.kinds import keys_of_morphometry
from slidesage_backend.segmenters.tables import SavedSegmenter
from slidesage_backend.site import Site
from slidesage_backend.slides.kept import known_contents, pyramids_in_use
from slidesage_backend.slides.tables import CohortSlide, Slide
from slidesage_backend.studies.comparisons import comparison_steps
from slidesage_backend.studies.tables import Study
from slidesage_backend.tries.service import term_steps
from slidesage_backend.uploads.tables import Upload

_OURS = re.compile(r"[a-z-]+-[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{64}\.png")
"""Keys, ids and example images. The data folder may be one that its user keeps other things in."""
_BEFORE_ITS_ROW_S = 600


def clean_up(site: Site) -> None:
    """Call after deleting anything for good. Files that were imported in place are never touched."""
    with site.writing() as db:
        forget_unneeded(db)
    remove_leftovers(site)


def forget_unneeded(db: Session) -> None:
    """A study needs other comparisons with its binned members than without them, so both are kept."""
    db.execute(delete(Slide).where(Slide.id.not_in(select(CohortSlide.slide_id))))
    needed = _needed_keys(db)
    if db.scalar(select(BinEntry.id).limit(1)):
        db.flush()
        db.expire_all()
        with seeing_bin(db):
            needed |= _needed_keys(db)
    for table in (Job, Artifact):
        for keys in in_runs(set(db.scalars(select(table.key))) - needed):
            db.execute(delete(table).where(table.key.in_(keys)))


def remove_leftovers(site: Site) -> None:
    """Folders are moved aside under the write lock, so that no job can publish under a name that is being emptied."""
    aside = site.root / ".slidesage-bin" / uuid.uuid4().hex
    with site.writing() as db, seeing_bin(db):
        jobs = set(db.scalars(select(Job.key)))
        cohorts = list(db.scalars(select(Cohort.id)))
        tables = set(map(str, db.scalars(select(OutcomeTable.id))))
        outlines = {Path(path).name for path in morphometry_files(db)}
        _move_others(site.root / "artifacts", jobs, aside)
        _move_others(site.root / "scratch", jobs, aside)
        _move_others(site.root / "uploads", set(map(str, upload_ids(db))), aside)
        _move_others(site.root / "pyramids", pyramids_in_use(db, site), aside)
        _move_others(site.root / "cohorts", set(map(str, cohorts)), aside)
        for cohort_id in cohorts:
            images = {f"{image}.png" for concept in all_within(db, cohort_id, Concept) for image in concept.images}
            _move_others(site.cohort(cohort_id) / "tables", tables, aside)
            _move_others(examples_folder(site, cohort_id), images, aside)
            _move_others(folder := site.cohort(cohort_id) / "morphometry", outlines | _just_written(folder), aside)
    shutil.rmtree(aside.parent, ignore_errors=True)


def upload_ids(db: Session) -> set[uuid.UUID]:
    """Of the rows that may have a folder among the uploads."""
    uploaded = Upload, Slide, FeatureFile, Model, SavedSegmenter
    return {row_id for table in uploaded for row_id in db.scalars(select(table.id))}


def morphometry_files(db: Session) -> list[str]:
    """The stored paths of outline files and handcrafted tables."""
    tables = (path for paths in db.scalars(select(HandcraftedTable.paths)) for path in paths.values())
    return [*tables, *(file["path"] for file in db.scalars(select(OutlineFile.file)))]


def _just_written(folder: Path) -> set[str]:
    """These are stored before their rows are."""
    names = set()
    for path in folder.glob("*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime > time.time() - _BEFORE_ITS_ROW_S:
                names.add(path.name)
    return names


def _needed_keys(db: Session) -> set[str]:
    """Features outlive the analysis that asked for them, for as long as their slide is registered."""
    contents = known_contents(db)
    of_slide = Job.step["slide_sha256"].as_string(), Job.step["owner"].as_string()
    embedded = db.execute(select(Job.key, *of_slide).where(Job.kind == EmbedSlide.kind))
    return {
        *(key for table in (Slide, FeatureFile, Model) for key in db.scalars(select(table.check_key))),
        *(job.key for job in installations(db).values()),
        *(key for key, content, owner in embedded if (content, owner) in contents),
        *(key for key in db.scalars(select(Slide.relink_key)) if key),
        *(key for analysis in db.scalars(select(Analysis)) for key in keys_held_by(db, analysis)),
        *(
            step.key
            for analysis in db.scalars(select(Analysis))
            if analysis.result
            for step in term_steps(db, analysis)
        ),
        *(step.key for step in comparison_steps(db.scalars(select(Study)).all())),
        *(key for key in db.scalars(select(Cohort.simulation_key)) if key),
        *keys_of_morphometry(db),
    }


def _move_others(folder: Path, keep: set[str], aside: Path) -> None:
    for path in list(folder.glob("*")):
        if path.name not in keep and _OURS.fullmatch(path.name):
            aside.mkdir(parents=True, exist_ok=True)
            path.rename(aside / uuid.uuid4().hex)
