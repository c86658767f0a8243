"""Which files of the data folder a database speaks of."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.artifacts.clean_up import morphometry_files, upload_ids
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.concepts.service import example_path, examples_folder
from slidesage_backend.concepts.tables import Concept
from slidesage_backend.database import seeing_bin
from slidesage_backend.features.tables import FeatureFile
from slidesage_backend.outcomes.service import table_path
from slidesage_backend.outcomes.tables import OutcomeTable
from slidesage_backend.site import Site
from slidesage_backend.slides.kept import pyramids_in_use
from slidesage_backend.slides.tables import SlideFile
from slidesage_backend.uploads.service import UNFINISHED
from slidesage_backend.uploads.tables import Upload


@dataclass(frozen=True)
class Contents:
    folders: list[Path]
    """To be taken whole, where they exist."""
    needed: list[Path]
    """What must exist."""


def contents_of(db: Session, site: Site) -> Contents:
    """An upload that is under way is in no backup. Its sender still has the file."""
    with seeing_bin(db):
        artifacts = [site.artifact(key) for key in db.scalars(select(Artifact.key))]
        uploads = upload_ids(db) - set(db.scalars(select(Upload.id).where(UNFINISHED)))
        stored = [
            *db.scalars(select(SlideFile.path).where(SlideFile.size_bytes >= 0)),
            *(file["path"] for file in db.scalars(select(FeatureFile.file))),
            *morphometry_files(db),
        ]
        examples = [(examples_folder(site, one.cohort_id), one.images) for one in db.scalars(select(Concept))]
        return Contents(
            folders=[
                *artifacts,
                *map(site.upload, uploads),
                *map(site.cohort, db.scalars(select(Cohort.id))),
                *(site.root / "pyramids" / name for name in pyramids_in_use(db, site)),
            ],
            needed=[
                *artifacts,
                *(site.root / path for path in stored if not Path(path).is_absolute()),
                *(table_path(site, table) for table in db.scalars(select(OutcomeTable))),
                *(example_path(folder, image) for folder, images in examples for image in images),
            ],
        )


def files_in(folder: Path) -> Iterator[Path]:
    """Raises where a folder goes away meanwhile, which `Path.rglob` would pass over."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                yield from files_in(Path(entry))
            elif entry.name != ".lock" and not entry.name.endswith(".partial"):
                yield Path(entry)
