import uuid
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from sqlalchemy import Select, select
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from slidesage.slides.finding import name_of
from slidesage.slides.tissue import TissueSettings
from slidesage_backend.artifacts.steps import FileState, Step, SurveySlide, SurveyWithHest
from slidesage_backend.cohorts.service import is_shared, visible_to
from slidesage_backend.cohorts.tables import Cohort, Segmenter
from slidesage_backend.database import in_runs
from slidesage_backend.errors import NotFoundError
from slidesage_backend.jobs import service as jobs
from slidesage_backend.site import Site
from slidesage_backend.slides.files import look_at
from slidesage_backend.slides.tables import CohortSlide, FormerPlace, Slide, SlideFile
from slidesage_backend.uploads.steps import UnpackSlides, is_uploaded_archive


def of_cohort(cohort_id: uuid.UUID) -> Select[Slide]:
    return select(Slide).join(CohortSlide).where(CohortSlide.cohort_id == cohort_id)


def slides_of(db: Session, cohort_id: uuid.UUID) -> Sequence[Slide]:
    return db.scalars(of_cohort(cohort_id).order_by(Slide.name)).all()


def visible_slide(user_id: uuid.UUID, slide_id: uuid.UUID) -> Select[Slide]:
    linked = select(CohortSlide.slide_id).filter_by(slide_id=slide_id)
    return (
        select(Slide)
        .filter_by(id=slide_id)
        .where(Slide.id.in_(linked.where(CohortSlide.cohort_id.in_(visible_to(user_id)))))
    )


def get_slide(db: Session, user_id: uuid.UUID, slide_id: uuid.UUID) -> Slide:
    if (slide := db.scalar(visible_slide(user_id, slide_id))) is None:
        raise NotFoundError("slide")
    return slide


def slides_among(db: Session, cohort_id: uuid.UUID, slide_ids: Collection[uuid.UUID]) -> Sequence[Slide]:
    slides = db.scalars(of_cohort(cohort_id).where(Slide.id.in_(slide_ids)).order_by(Slide.name)).all()
    if len(slides) < len(set(slide_ids)):
        raise NotFoundError("slide")
    return slides


def add_slide(db: Session, cohort_id: uuid.UUID, slide: Slide, files: Sequence[FileState]) -> Slide:
    _add(db, db.get_one(Cohort, cohort_id), {slide: files})
    return slide


def add_in_place(db: Session, cohort: Cohort, found: Iterable[Sequence[FileState]]) -> list[Slide]:
    """A file that is in the cohort already is read again only if it has changed."""
    known = {slide.files[0].path: slide for slide in slides_of(db, cohort.id)}
    by_path = {files[0].path: list(files) for files in found}
    slides = {known.get(path) or Slide(name=name_of(Path(path))): files for path, files in by_path.items()}
    new = {slide: files for slide, files in slides.items() if not slide.files}
    survey_each(db, {slide: files for slide, files in slides.items() if slide.files and slide.file_states != files})
    _add(db, cohort, new)
    return list(slides)


def current_files(site: Site, slide: Slide) -> list[FileState]:
    """One that is away is given as it was, so that it can be known again."""
    files = look_at(site, site.root / slide.files[0].path)
    return files if files[0].size_bytes >= 0 else slide.file_states


def changed_slides(site: Site, cohort_id: uuid.UUID) -> list[uuid.UUID]:
    """Those whose files are others than were checked. No transaction is open while the disk is asked."""
    with site.reading() as db:
        slides = slides_of(db, cohort_id)
    return [slide.id for slide in _with_other_files(site, slides)]


def survey_changed(db: Session, site: Site, cohort_id: uuid.UUID, among: Collection[uuid.UUID] | None) -> None:
    """Among all the cohort's slides, where none are named."""
    query = of_cohort(cohort_id)
    queries = [query] if among is None else [query.where(Slide.id.in_(run)) for run in in_runs(among)]
    survey_each(
        db, _with_other_files(site, [slide for one in queries for slide in db.scalars(one)]), cohort_id=cohort_id
    )


def _with_other_files(site: Site, slides: Iterable[Slide]) -> dict[Slide, list[FileState]]:
    return {slide: files for slide in slides if (files := current_files(site, slide)) != slide.file_states}


def survey_again(db: Session, slide: Slide, files: Sequence[FileState]) -> None:
    survey_each(db, {slide: files})


def survey_each(
    db: Session,
    slides: Mapping[Slide, Sequence[FileState]],
    *,
    rehash: bool = False,
    cohort_id: uuid.UUID | None = None,
) -> None:
    """In a few statements, however many slides there are. Files that look the same are hashed only with `rehash`."""
    if slides and cohort_id is None:
        cohort_id = db.scalar(select(CohortSlide.cohort_id).filter_by(slide_id=next(iter(slides)).id))
    jobs.cancel(db, [slide.check_key for slide in slides if slide.check_key])
    for slide, files in slides.items():
        if slide.file_states != list(files):
            replace_files(db, slide, files)
            slide.sha256 = None
        step = _check_of(slide, files, None if rehash else slide.sha256)
        db.add(slide)
        slide.check_key = step.key
        set_committed_value(slide, "check_job", jobs.request(db, step, cohort_id))
        set_committed_value(slide, "check_result", None)
    db.flush()


def replace_files(db: Session, slide: Slide, files: Sequence[FileState]) -> None:
    if slide.sha256:
        db.add(FormerPlace(slide_id=slide.id, sha256=slide.sha256, **slide.file_states[0].model_dump()))
    slide.files = [SlideFile(position=position, **file.model_dump()) for position, file in enumerate(files)]
    slide.relink_key = None


def use_segmenter(db: Session, cohort: Cohort, segmenter: Segmenter) -> None:
    cohort.segmenter = segmenter
    others = [slide for slide in slides_of(db, cohort.id) if slide.segmenter != segmenter]
    for slide in others:
        slide.segmenter = segmenter
    survey_each(db, {slide: slide.file_states for slide in others})


def use_tissue_settings(db: Session, slides: Sequence[Slide], settings: TissueSettings, *, own: bool) -> None:
    """HEST's network has no settings, so its masks stay."""
    others = [slide for slide in slides if slide.tissue_settings != settings and slide.segmenter == "colour"]
    for slide in slides:
        slide.tissue, slide.has_own_tissue = asdict(settings), own
    survey_each(db, {slide: slide.file_states for slide in others})


def _check_of(slide: Slide, files: Sequence[FileState], sha256: str | None) -> Step:
    if is_uploaded_archive(files[0]):
        return UnpackSlides(request=uuid.uuid4(), slide_id=slide.id, archive=files[0])
    return (SurveyWithHest if slide.segmenter == "hest" else SurveySlide)(
        request=uuid.uuid4(),
        files=list(files),
        typed_mpp=slide.typed_mpp,
        if_unstated_mpp=slide.if_unstated_mpp,
        settings=slide.tissue_settings,
        sha256=sha256,
    )


def _add(db: Session, cohort: Cohort, slides: Mapping[Slide, Sequence[FileState]]) -> None:
    features_of = cohort.id if is_shared(db, cohort.id) else None
    for slide in slides:
        slide.segmenter, slide.tissue, slide.features_of = cohort.segmenter, cohort.tissue, features_of
    survey_each(db, slides, cohort_id=cohort.id)
    db.add_all(CohortSlide(cohort_id=cohort.id, slide_id=slide.id) for slide in slides)
