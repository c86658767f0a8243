"""What was trained on a patient or computed with them. All here is to be run under `seeing_bin`."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.tables import ArtifactInput
from slidesage_backend.bin.service import stop
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.jobs.tables import Job
from slidesage_backend.models.tables import Model
from slidesage_backend.morphometry.tables import Measurement
from slidesage_backend.purging.belongings import Belongings
from slidesage_backend.purging.subject import is_distinctive, texts_in
from slidesage_backend.segmenters.tables import SavedSegmenter

Work = Analysis | Measurement | Fusion

_RESET = "Its results were removed when a patient was purged. Start it again, to compute them without that patient."
_WITHOUT_MODEL = "What it used was trained on a patient who has been purged, and is gone. Choose another in its place."


@dataclass(frozen=True)
class Derived:
    trained: list[Model | SavedSegmenter]
    work: list[Work]
    """Also of other cohorts, where it used what was trained."""
    keys: set[str]
    """Of all that follows from what was trained."""


def derived_from(db: Session, own: Belongings, user_id: uuid.UUID) -> Derived:
    """Of what does not record where it was trained, such as an upload, only the purging user's own is looked at."""
    trained: list[Model | SavedSegmenter] = [*_models(db, own, user_id), *_segmenters(db, own, user_id)]
    keys = _following(db, {row.check_key for row in trained})
    signs = {*keys, *(sign for row in own.checked for sign in (str(row.id), row.check_key))}
    trained_ids = {str(row.id) for row in trained}

    def holds(work: Work) -> bool:
        texts = list(texts_in([work.recipe, work.result, [] if isinstance(work, Analysis) else work.wanted_keys]))
        if trained_ids.intersection(text for _, text in texts_in(work.stored_settings)):
            return True
        if work.cohort_id != own.cohort_id:
            return not keys.isdisjoint(text for _, text in texts)
        named = own.subject.is_among(text for key, text in texts if key in ("name", "patient"))
        return bool(named or signs.intersection(text for _, text in texts))

    tables: tuple[Any, ...] = (Analysis, Measurement, Fusion)
    every = (db.scalars(select(table)).all() if trained else all_within(db, own.cohort_id, table) for table in tables)
    return Derived(trained, [work for rows in every for work in rows if holds(work)], keys)


def reset(db: Session, own: Belongings, derived: Derived) -> None:
    """As if it had never run. What was made of other patients' slides alone is kept for the next start."""
    for work in derived.work:
        stop(db, work)
    gone = {str(row.id) for row in derived.trained}
    of_slides = db.execute(select(Job.key, Job.step["slide_sha256"].as_string())).all()
    reusable = {key for key, content in of_slides if content and content not in own.contents} - derived.keys
    for work in derived.work:
        lacks = gone.intersection(text for _, text in texts_in(work.stored_settings))
        work.state, work.error = "new", _WITHOUT_MODEL if lacks else _RESET
        work.started_at = work.recipe = work.result = work.waits_for = None
        if isinstance(work, Analysis):
            work.finished_at = None
        else:
            work.wanted_keys, work.result_keys = sorted(reusable.intersection(work.wanted_keys)), []
        if lacks and isinstance(work, Measurement):
            work.stored_settings = work.stored_settings | {"segmenter": None}
    for row in derived.trained:
        db.delete(row)


def _models(db: Session, own: Belongings, user_id: uuid.UUID) -> Iterable[Model]:
    cohort, subject = db.get_one(Cohort, own.cohort_id), own.subject
    used = {analysis.settings.model for analysis in all_within(db, cohort.id, Analysis)}
    for model in db.scalars(select(Model)).all():
        here, unknown = model.trained_in == cohort.id, model.trained_in is None and model.owner_id == user_id
        if (card := model.card) is None:
            yield from [model] if here else []
        elif card.trained_on:
            here |= bool(unknown and card.development and card.development.cohort == cohort.name)
            ids, contents = [subject.id] * here, own.contents if here or (unknown and not own.twins) else []
            yield from [model] if card.trained_on.recognise([(ids, contents)])[0] else []
        elif model.id in used and (subject.is_among(card.patients) or subject.owned(card.slides)):
            yield model


def _segmenters(db: Session, own: Belongings, user_id: uuid.UUID) -> Iterable[SavedSegmenter]:
    theirs_alone = {slide.name for slide in own.slides} - {slide.name for slide in own.twins}
    for segmenter in db.scalars(select(SavedSegmenter)).all():
        slides = segmenter.check_job.step.get("slides", []) if segmenter.check_job else []
        names = {slide["name"] for slide in slides}
        if segmenter.trained_in == own.cohort_id:
            yield from [segmenter] if own.subject.owned(names) else []
        elif segmenter.trained_in is None and segmenter.owner_id == user_id:
            if card := segmenter.card:
                names = {name for name in (*card.trained_on, *card.held_out) if slides or is_distinctive(name)}
            names -= {slide["name"] for slide in slides if slide["slide_sha256"] not in own.contents}
            yield from [segmenter] if names & theirs_alone else []


def _following(db: Session, keys: set[str]) -> set[str]:
    found, latest = set(keys), keys
    while latest:
        following = select(ArtifactInput.artifact_key).where(ArtifactInput.input_key.in_(latest))
        found |= (latest := set(db.scalars(following)) - found)
    return found
