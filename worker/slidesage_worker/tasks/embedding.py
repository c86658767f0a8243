import time

import numpy as np
from PIL import Image

from slidesage.features.embedding import embed_slide
from slidesage.features.store import Origin
from slidesage.slides.patches import patch_grid
from slidesage.slides.reader import Slide
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import EmbedSlide, PrepareEncoder
from slidesage_backend.slides.files import unchanged_path
from slidesage_worker.loaded import weights_of
from slidesage_worker.work import Made, Work


def prepare(step: PrepareEncoder, work: Work) -> Made:
    """Download and load, so that wrong weights fail before anything long is queued."""
    weights = weights_of(work.site.settings, step.encoder)
    weights.image_tower()
    return Made({"encoder": weights.spec.name, "weights_sha256": weights.sha256})


def embed(step: EmbedSlide, work: Work) -> Made:
    from slidesage.devices import device_title

    started = time.perf_counter()
    weights = weights_of(work.site.settings, step.encoder, step.space.weights_sha256)
    tower = weights.image_tower()
    loading_s = time.perf_counter() - started

    slide = Slide(unchanged_path(work.site, step.files))
    with Image.open(work.site.artifact(step.survey) / files.MASK) as mask:
        grid = patch_grid(np.asarray(mask), slide.width_px, slide.height_px, step.slide_mpp, step.space.patch)
    origin = Origin(step.name, step.slide_sha256, step.slide_mpp, slide.width_px, slide.height_px)
    out, journal = work.out / files.FEATURES, work.scratch / "journal"
    embedded = embed_slide(slide, grid, tower, step.space, origin, out=out, journal=journal, progress=work.progress)
    return Made(
        vars(embedded) | {"encoder": step.encoder, "device": device_title(tower.device), "loading_s": loading_s}
    )
