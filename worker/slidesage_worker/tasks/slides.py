from dataclasses import asdict
from pathlib import Path

from PIL import Image

from slidesage.arrays import Flags
from slidesage.encoders.catalogue import HEST_SEGMENTER
from slidesage.files import content_hash
from slidesage.progress import Progress, part_of
from slidesage.simulation.cohort import drawn_tiles, real_tiles, simulate_cohort
from slidesage.slides import tissue
from slidesage.slides.deep_zoom import as_jpeg
from slidesage.slides.reader import Slide
from slidesage.slides.survey import Segmenter, survey_slide
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import SimulateCohort, SurveySlide
from slidesage_backend.example.service import register_example
from slidesage_backend.slides.files import unchanged_path
from slidesage_backend.slides.tables import SurveySummary
from slidesage_worker.loaded import fetched
from slidesage_worker.work import Made, Work


def survey(step: SurveySlide, work: Work) -> Made:
    return _survey(step, work, None, f"colour-{tissue.VERSION}")


def survey_with_hest(step: SurveySlide, work: Work) -> Made:
    from slidesage.devices import choose_device
    from slidesage.slides import hest

    (folder, sha256), device = fetched(work.site.settings, HEST_SEGMENTER), choose_device(work.site.settings.device)

    def segment(slide: Slide, mpp: float, progress: Progress) -> Flags:
        return hest.hest_mask(slide, mpp, folder, device, progress)

    return _survey(step, work, segment, f"hest-{hest.VERSION}-{sha256}")


def _survey(step: SurveySlide, work: Work, segment: Segmenter | None, segmenter: str) -> Made:
    path = unchanged_path(work.site, step.files)
    found = survey_slide(path, step.typed_mpp, step.if_unstated_mpp, segment, part_of(work.progress, 0, 0.5))
    if found.thumbnail is not None:
        (work.out / files.THUMBNAIL).write_bytes(as_jpeg(found.thumbnail))
    sha256 = None
    if found.status == "ok" and found.mask is not None:
        Image.fromarray(found.mask).save(work.out / files.MASK)
        sha256 = content_hash([work.site.root / file.path for file in step.files], part_of(work.progress, 0.5, 1))
    unchanged_path(work.site, step.files)  # It may have been still on its way from the scanner.
    size = found.width_px, found.height_px, found.mpp, found.tissue_mm2
    return Made(
        asdict(SurveySummary(found.status, found.problem, *size, sha256, segmenter, found.scanner, *found.origin_px))
    )


def simulate(step: SimulateCohort, work: Work) -> Made:
    tiles = real_tiles(Path(step.tiles)) if step.tiles else drawn_tiles()
    simulate_cohort(work.out, tiles, step.patients, seed=step.seed, progress=work.progress)
    return Made(on_publish=lambda db: register_example(db, work.site, step, tiles.side_px))
