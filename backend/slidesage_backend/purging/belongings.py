"""A patient's slides and files in a cohort. All here is to be run under `seeing_bin`."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.features.importing.names import feature_name
from slidesage.outlines.reading import outlined_name
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.features.tables import FeatureFile
from slidesage_backend.outlines.service import outlines_of
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.purging.subject import Subject, subject_in
from slidesage_backend.slides.tables import FormerPlace, Slide
from slidesage_backend.uploads.tables import Upload

Row = TypeVar("Row")


@dataclass(frozen=True)
class Belongings:
    cohort_id: uuid.UUID
    subject: Subject
    slides: list[Slide]
    feature_files: list[FeatureFile]
    outline_files: list[OutlineFile]
    uploads: list[Upload]
    """Finished or not."""
    former_places: Sequence[FormerPlace]
    twins: Sequence[Slide]
    """Other slides, in any cohort, whose content is the same. They are somebody's own, and stay."""

    @cached_property
    def contents(self) -> set[str]:
        imported = (file.imported for file in self.feature_files if file.imported)
        hashes = [
            *(row.sha256 for rows in (self.slides, self.former_places) for row in rows),
            *(sha256 for one in imported for sha256 in (one.sha256, one.slide_sha256)),
        ]
        return set(filter(None, hashes))

    @cached_property
    def paths(self) -> list[str]:
        """As they are stored, with only the first file of each slide."""
        files: list[FeatureFile | OutlineFile] = [*self.feature_files, *self.outline_files]
        return [*(slide.files[0].path for slide in self.slides), *(file.file["path"] for file in files)]

    @cached_property
    def checked(self) -> list[Slide | FeatureFile | OutlineFile]:
        return [*self.slides, *self.feature_files, *self.outline_files]

    @cached_property
    def blank(self) -> Callable[[str], str]:
        return self.subject.blanking(row.name for row in self.checked)


def belongings_of(db: Session, cohort_id: uuid.UUID, patient: str) -> Belongings:
    subject, outlines = subject_in(db, cohort_id, patient), outlines_of(db, cohort_id)

    def owned(rows: Sequence[Row], name_of: Callable[[Row], str]) -> list[Row]:
        names = subject.owned(map(name_of, rows))
        return [row for row in rows if name_of(row) in names]

    slides = owned(outlines.slides, lambda slide: slide.name)
    features = owned(all_within(db, cohort_id, FeatureFile), lambda file: file.name)
    unplaced = [file for file in outlines.files if outlines.slide_of[file.id] is None]
    drawn = [file for file in outlines.files if outlines.slide_of[file.id] in slides]
    ids, uploads = {row.id for rows in (slides, features) for row in rows}, all_within(db, cohort_id, Upload)
    named = owned(uploads, lambda upload: feature_name(PurePath(upload.file_name).name))
    former = db.scalars(select(FormerPlace).where(FormerPlace.slide_id.in_(ids))).all()
    hashes = {row.sha256 for rows in (slides, former) for row in rows if row.sha256}
    return Belongings(
        *(cohort_id, subject, slides, features),
        outline_files=drawn + owned(unplaced, lambda file: outlined_name(file.name)),
        uploads=[upload for upload in uploads if upload.id in ids or upload in named],
        former_places=former,
        twins=db.scalars(select(Slide).where(Slide.sha256.in_(hashes), Slide.id.not_in(ids))).all(),
    )
