import time

import numpy as np
from PIL import Image
from sqlalchemy import select

from slidesage.encoders.precision import Choice
from slidesage.features.embedding import embed_slide
from slidesage.features.store import Origin, feature_space
from slidesage.slides.otsu import OTSU, otsu_grid
from slidesage.slides.patches import PatchGrid, PatchSize, patch_grid
from slidesage.slides.reader import Slide
from slidesage_backend.analyses.sources import Scan, of_slide
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import EmbedSlide, ForCohort, InstallEncoder, PrepareEncoder
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.encoders.precision import candidates, settled
from slidesage_backend.slides.files import open_slide
from slidesage_backend.slides.service import slides_of
from slidesage_worker.loaded import Weights, weights_of
from slidesage_worker.work import Made, Work


def prepare(step: PrepareEncoder, work: Work) -> Made:
    """Download and load, so that wrong weights fail before anything long is queued. Then choose the precision."""
    weights = weights_of(work.site.settings, step.encoder, progress=work.progress)
    weights.image_tower()
    choice = _choose(step.fast_for, weights, work) if step.fast_for else Choice()
    return Made({"encoder": weights.spec.name, "weights_sha256": weights.sha256} | vars(choice))


def _choose(wanted: ForCohort, weights: Weights, work: Work) -> Choice:
    from slidesage.devices import fast_precisions
    from slidesage.encoders.fidelity import choose_precision, sample_patches

    tower, space = weights.image_tower(), feature_space(weights.spec, weights.sha256, wanted.patch)
    with work.site.reading() as db:
        if precision := settled(db, wanted, space):
            return Choice(precision)
        if not (worth_trying := candidates(db, wanted, space, fast_precisions(tower.device))):
            return Choice()
        found = (of_slide(slide, [wanted.patch]) for slide in slides_of(db, wanted.cohort_id))
        scans = [source.scan for candidate, source in found if source and source.scan and not candidate.problem]

    def tiled(scan: Scan) -> tuple[Slide, PatchGrid]:
        slide = open_slide(work.site, scan.files)
        return slide, _tissue_grid(work, slide, scan.survey, scan.mpp, wanted.patch)

    patches = sample_patches(sorted(scans, key=lambda scan: scan.sha256), tiled, wanted.patch.side_px)
    return choose_precision(tower, worth_trying, patches, work.progress)


def install(step: InstallEncoder, work: Work) -> Made:
    from slidesage.devices import choose_device
    from slidesage.encoders.known_answers import check_known_answer

    weights = weights_of(work.site.settings, step.encoder, progress=work.progress)
    return Made({"checked": check_known_answer(weights.spec, weights.folder, choose_device(weights.device))})


def embed(step: EmbedSlide, work: Work) -> Made:
    from slidesage.devices import device_title

    started = time.perf_counter()
    weights = weights_of(work.site.settings, step.encoder, step.space.weights_sha256)
    tower = weights.image_tower(step.space.precision)
    loading_s = time.perf_counter() - started

    slide = open_slide(work.site, step.files)
    if step.segmenter == OTSU:
        grid = otsu_grid(slide, step.slide_mpp, step.space.patch)
    else:
        grid = _tissue_grid(work, slide, step.survey, step.slide_mpp, step.space.patch)
    origin = Origin(step.name, step.slide_sha256, step.slide_mpp, slide.width_px, slide.height_px)
    with work.site.reading() as db:
        samples = select(Artifact).where(
            Artifact.kind == step.kind, Artifact.summary["whole"].as_string() == step.whole_key
        )
        earlier = max(db.scalars(samples), key=lambda sample: sample.summary["patches"], default=None)
    embedded = embed_slide(
        slide,
        grid.sample(step.sample) if step.sample else grid,
        tower,
        step.space,
        origin,
        out=work.out / files.FEATURES,
        journal=work.scratch / (f"rows-after-{earlier.key}" if earlier else "rows"),
        earlier=work.features(earlier.key) if earlier else None,
        progress=work.progress,
    )
    made_by = {"encoder": step.encoder, "device": device_title(tower.device), "loading_s": loading_s}
    return Made(vars(embedded) | made_by | {"precision": tower.precision, "whole": step.whole_key})


def _tissue_grid(work: Work, slide: Slide, survey: str, slide_mpp: float, size: PatchSize) -> PatchGrid:
    with Image.open(work.site.artifact(survey) / files.MASK) as mask:
        return patch_grid(np.asarray(mask), slide.width_px, slide.height_px, slide_mpp, size)
