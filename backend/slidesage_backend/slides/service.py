import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from slidesage.slides.formats import slide_name
from slidesage_backend.artifacts.steps import FileState, SurveySlide, SurveyWithHest
from slidesage_backend.cohorts.service import visible_to
from slidesage_backend.cohorts.tables import Cohort, Segmenter
from slidesage_backend.errors import NotFoundError
from slidesage_backend.jobs import service as jobs
from slidesage_backend.site import Site
from slidesage_backend.slides.files import look_at
from slidesage_backend.slides.tables import CohortSlide, Slide, SlideFile


def slides_of(db: Session, cohort_id: uuid.UUID) -> Sequence[Slide]:
    return db.scalars(
        select(Slide).join(CohortSlide).where(CohortSlide.cohort_id == cohort_id).order_by(Slide.name)
    ).all()


def get_slide(db: Session, user_id: uuid.UUID, slide_id: uuid.UUID) -> Slide:
    if (slide := db.scalar(_visible_slides(user_id).where(Slide.id == slide_id))) is None:
        raise NotFoundError("slide")
    return slide


def add_slide(db: Session, cohort_id: uuid.UUID, slide: Slide, files: Sequence[FileState]) -> Slide:
    slide.segmenter = db.get_one(Cohort, cohort_id).segmenter
    survey_again(db, slide, files)
    db.add(CohortSlide(cohort_id=cohort_id, slide_id=slide.id))
    return slide


def add_in_place(db: Session, cohort: Cohort, found: Iterable[Sequence[FileState]]) -> list[Slide]:
    """A file that is in the cohort already is read again only if it has changed."""
    known = {slide.files[0].path: slide for slide in slides_of(db, cohort.id)}
    slides = []
    for path, files in {files[0].path: files for files in found}.items():
        if (slide := known.get(path)) is None:
            slide = add_slide(db, cohort.id, Slide(name=slide_name(Path(path).name)), files)
        elif slide.file_states != list(files):
            survey_again(db, slide, files)
        slides.append(slide)
    return slides


def current_files(site: Site, slide: Slide) -> list[FileState]:
    return look_at(site, site.root / slide.files[0].path)


def survey_again(db: Session, slide: Slide, files: Sequence[FileState]) -> None:
    slide.files = [SlideFile(position=position, **file.model_dump()) for position, file in enumerate(files)]
    kind = SurveyWithHest if slide.segmenter == "hest" else SurveySlide
    scale = {"typed_mpp": slide.typed_mpp, "if_unstated_mpp": slide.if_unstated_mpp}
    jobs.check_again(db, slide, kind(request=uuid.uuid4(), files=list(files), **scale))


def use_segmenter(db: Session, cohort: Cohort, segmenter: Segmenter) -> None:
    cohort.segmenter = segmenter
    for slide in slides_of(db, cohort.id):
        if slide.segmenter != segmenter:
            slide.segmenter = segmenter
            survey_again(db, slide, slide.file_states)


def _visible_slides(user_id: uuid.UUID) -> Select[Slide]:
    linked = select(CohortSlide.slide_id).where(CohortSlide.cohort_id.in_(visible_to(user_id)))
    return select(Slide).where(Slide.id.in_(linked))
