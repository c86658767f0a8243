from dataclasses import fields
from functools import partial
from pathlib import Path

from PIL import Image
from sqlalchemy import update
from sqlalchemy.orm import Session

from slidesage.arrays import Flags
from slidesage.encoders.catalogue import HEST_SEGMENTER
from slidesage.errors import SlideSageError
from slidesage.files import content_hash
from slidesage.progress import Progress, part_of
from slidesage.simulation.cohort import drawn_tiles, real_tiles, simulate_cohort
from slidesage.slides.checking import first_open
from slidesage.slides.deep_zoom import as_jpeg
from slidesage.slides.reader import Slide
from slidesage.slides.survey import Segmenter, survey_slide
from slidesage.slides.tissue import TissueSettings
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import FileState, RelinkSlide, SimulateCohort, SurveySlide
from slidesage_backend.example.service import register_example
from slidesage_backend.site import Site
from slidesage_backend.slides import relinking
from slidesage_backend.slides.files import pyramid_path, unchanged_files, unchanged_path
from slidesage_backend.slides.tables import Slide as SlideRow
from slidesage_backend.slides.tables import SurveySummary
from slidesage_worker.loaded import fetched
from slidesage_worker.work import Made, Work


def survey(step: SurveySlide, work: Work) -> Made:
    return _survey(step, work, step.settings, step.settings.method)


def survey_with_hest(step: SurveySlide, work: Work) -> Made:
    from slidesage.devices import choose_device
    from slidesage.slides import hest

    (folder, sha256), device = fetched(work.site.settings, HEST_SEGMENTER), choose_device(work.site.settings.device)

    def segment(slide: Slide, mpp: float, progress: Progress) -> Flags:
        return hest.hest_mask(slide, mpp, folder, device, progress)

    return _survey(step, work, segment, f"hest-{hest.VERSION}-{sha256}")


def _survey(step: SurveySlide, work: Work, segment: Segmenter | TissueSettings, segmenter: str) -> Made:
    states = unchanged_files(work.site, step.files)
    path, pyramid = work.site.root / states[0].path, pyramid_path(work.site, states)
    found = survey_slide(path, step.typed_mpp, step.if_unstated_mpp, segment, part_of(work.progress, 0, 0.5), pyramid)
    for name, picture in {files.THUMBNAIL: found.thumbnail, files.CONTACT_PRINT: found.contact_print}.items():
        if picture is not None:
            (work.out / name).write_bytes(as_jpeg(picture))
    if found.status == "ok" and found.mask is not None:
        Image.fromarray(found.mask).save(work.out / files.MASK)
    sha256 = step.sha256
    if not sha256 and found.status != "unreadable":
        sha256 = _hash(work.site, states, part_of(work.progress, 0.5, 1))
    unchanged_files(work.site, states)  # It may have been still on its way from the scanner.
    summary = {field.name: getattr(found, field.name, None) for field in fields(SurveySummary)}
    summary["origin_x_px"], summary["origin_y_px"] = found.origin_px

    def record(db: Session) -> None:
        db.execute(update(SlideRow).where(SlideRow.check_key == step.key).values(sha256=sha256))

    return Made(summary | {"sha256": sha256, "segmenter": segmenter}, record if sha256 else None)


def relink(step: RelinkSlide, work: Work) -> Made:
    for candidate in step.candidates:
        path = unchanged_path(work.site, candidate)
        if _hash(work.site, candidate, work.progress) == step.sha256:
            first_open(path, pyramid_path(work.site, candidate), work.progress)
            return Made(on_publish=partial(relinking.move, step=step, files=candidate))
    raise SlideSageError(
        f"{step.candidates[0][0].path} holds another slide, although its size is the same. Point to the right file."
    )


def _hash(site: Site, states: list[FileState], progress: Progress) -> str:
    return content_hash([site.root / file.path for file in states], progress)


def simulate(step: SimulateCohort, work: Work) -> Made:
    tiles = real_tiles(Path(step.tiles)) if step.tiles else drawn_tiles()
    simulate_cohort(work.out, tiles, step.patients, seed=step.seed, progress=work.progress)
    return Made(on_publish=lambda db: register_example(db, work.site, step, tiles.side_px))
