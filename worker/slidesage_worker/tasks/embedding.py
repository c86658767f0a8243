import time

import numpy as np
from PIL import Image
from sqlalchemy import select

from slidesage.features.embedding import embed_slide
from slidesage.features.store import Origin
from slidesage.slides.otsu import OTSU, otsu_grid
from slidesage.slides.patches import patch_grid
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import EmbedSlide, InstallEncoder, PrepareEncoder
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.slides.files import open_slide
from slidesage_worker.loaded import weights_of
from slidesage_worker.work import Made, Work


def prepare(step: PrepareEncoder, work: Work) -> Made:
    """Download and load, so that wrong weights fail before anything long is queued."""
    weights = weights_of(work.site.settings, step.encoder, progress=work.progress)
    weights.image_tower()
    return Made({"encoder": weights.spec.name, "weights_sha256": weights.sha256})


def install(step: InstallEncoder, work: Work) -> Made:
    from slidesage.devices import choose_device
    from slidesage.encoders.known_answers import check_known_answer

    weights = weights_of(work.site.settings, step.encoder, progress=work.progress)
    return Made({"checked": check_known_answer(weights.spec, weights.folder, choose_device(weights.device))})


def embed(step: EmbedSlide, work: Work) -> Made:
    from slidesage.devices import device_title

    started = time.perf_counter()
    weights = weights_of(work.site.settings, step.encoder, step.space.weights_sha256)
    tower = weights.image_tower()
    loading_s = time.perf_counter() - started

    slide = open_slide(work.site, step.files)
    if step.segmenter == OTSU:
        grid = otsu_grid(slide, step.slide_mpp, step.space.patch)
    else:
        with Image.open(work.site.artifact(step.survey) / files.MASK) as mask:
            grid = patch_grid(np.asarray(mask), slide.width_px, slide.height_px, step.slide_mpp, step.space.patch)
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
        journal=work.scratch / (f"journal-after-{earlier.key}" if earlier else "journal"),
        earlier=work.features(earlier.key) if earlier else None,
        progress=work.progress,
    )
    made_by = {"encoder": step.encoder, "device": device_title(tower.device), "loading_s": loading_s}
    return Made(vars(embedded) | made_by | {"whole": step.whole_key})
