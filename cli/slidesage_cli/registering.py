"""The command line's inputs as rows of a data folder. Doing it again brings those rows up to date."""

import hashlib
import uuid
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from slidesage.features.importing.layout import Layout
from slidesage.mil.cards import Meaning
from slidesage.outcomes.mapping import ColumnMapping, Outcome
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.artifacts.steps import FileState
from slidesage_backend.cohorts.tables import Cohort, Segmenter
from slidesage_backend.database import Entity
from slidesage_backend.features import service as features
from slidesage_backend.features.tables import FeatureSet
from slidesage_backend.models.service import take_from
from slidesage_backend.models.tables import Model
from slidesage_backend.outcomes.service import confirm, store_table
from slidesage_backend.outcomes.tables import OutcomeSet, OutcomeTable
from slidesage_backend.site import Site
from slidesage_backend.slides import service as slides
from slidesage_backend.slides.files import look_at
from slidesage_backend.slides.tables import CohortSlide

Row = TypeVar("Row", bound=Entity)

NAME = "Command line"
"""Of the one analysis, outcome set and feature set that the command keeps. Those of the browser are left alone."""


def found_or_new(db: Session, table: type[Row], **fields: Any) -> Row:
    return db.scalar(select(table).filter_by(**fields)) or table(id=uuid.uuid4(), **fields)


def register_slides(
    db: Session, site: Site, cohort: Cohort, paths: Sequence[Path], mpp: float | None, segmenter: Segmenter
) -> None:
    slides.use_segmenter(db, cohort, segmenter)
    found = {slide.id for slide in slides.add_in_place(db, cohort, [look_at(site, path) for path in paths])}
    for slide in slides.slides_of(db, cohort.id):
        if slide.id not in found:
            if Path(slide.files[0].path).is_absolute():  # Otherwise it was uploaded, and is the only copy.
                db.execute(delete(CohortSlide).filter_by(cohort_id=cohort.id, slide_id=slide.id))
        elif slide.if_unstated_mpp != mpp or slide.survey.status == "unreadable":
            slide.if_unstated_mpp = mpp
            slides.survey_again(db, slide, slide.file_states)


def register_features(
    db: Session,
    site: Site,
    cohort: Cohort,
    paths: Sequence[Path],
    encoder: str | None,
    layout: Layout,
    name: str = NAME,
) -> uuid.UUID:
    feature_set = found_or_new(db, FeatureSet, cohort_id=cohort.id, name=name)
    changed, feature_set.encoder, feature_set.layout = feature_set.layout != asdict(layout), encoder, asdict(layout)
    db.add(feature_set)
    states = {features.look_at(site, path) for path in paths}
    for file in features.files_of(db, feature_set):
        if changed or FileState(**file.file) not in states:
            db.delete(file)
    features.add_in_place(db, feature_set, sorted(states, key=lambda state: state.path))
    return feature_set.id


def register_outcomes(
    db: Session, site: Site, cohort: Cohort, path: Path, mapping: ColumnMapping, outcomes: list[Outcome]
) -> uuid.UUID:
    content = path.read_bytes()
    same = select(OutcomeTable).filter_by(cohort_id=cohort.id, sha256=hashlib.sha256(content).hexdigest())
    table = db.scalar(same) or store_table(db, site, cohort.id, path.name, content)
    confirm(db, outcome_set := found_or_new(db, OutcomeSet, cohort_id=cohort.id, name=NAME), table, mapping, outcomes)
    return outcome_set.id


def register_model(db: Session, site: Site, path: Path, meaning: Meaning | None) -> uuid.UUID:
    model = found_or_new(db, Model, owner_id=owner_id(db), name=path.stem)
    model.stated_meaning = asdict(meaning) if meaning else None
    return take_from(db, site, model, path.resolve()).id
