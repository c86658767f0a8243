from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from slidesage.arrays import Floats
from slidesage.encoders.catalogue import GIGAPATH_SLIDE
from slidesage.errors import CohortError, EncoderError
from slidesage.features.store import read_features, read_grid
from slidesage.morphometry.correlation import chance_table
from slidesage.morphometry.embeddings import pool, write_for_same_tiles
from slidesage.morphometry.endpoints import endpoint_of
from slidesage.morphometry.patients import by_patient
from slidesage.progress import part_of
from slidesage.resampling import FEWEST_PATIENTS
from slidesage_backend.artifacts import morphometry_steps as steps
from slidesage_backend.artifacts.files import FEATURES
from slidesage_backend.fusions.results import COMPARISON, stored_pool
from slidesage_backend.morphometry.service import stored_table
from slidesage_worker.loaded import fetched
from slidesage_worker.work import Made, Work

if TYPE_CHECKING:
    from slidesage.encoders.longnet import LongNet


def prepare_slide_encoder(step: steps.PrepareSlideEncoder, work: Work) -> Made:
    """Download and load, so that wrong weights fail before anything long is queued."""
    folder, sha256 = fetched(work.site.settings, GIGAPATH_SLIDE, work.progress)
    _slide_encoder(folder, sha256, work.site.settings.device)
    return Made({"weights_sha256": sha256})


def encode_slide(step: steps.EncodeSlide, work: Work) -> Made:
    folder, sha256 = fetched(work.site.settings, GIGAPATH_SLIDE)
    if sha256 != step.weights_sha256:
        raise EncoderError(
            f"The weights of {GIGAPATH_SLIDE.title} have changed since the fusion study started. Start again."
        )
    network, source = _slide_encoder(folder, sha256, work.site.settings.device), work.features(step.features)
    grid = read_grid(source, step.slide_mpp or 1)  # Only the tiles' rows and columns matter, in whatever unit.
    values = network.in_context(read_features(source), grid.corners_px, grid.side_px, work.progress)
    write_for_same_tiles(source, values, work.out / FEATURES)
    return Made()


def pool_tiles(step: steps.PoolTiles, work: Work) -> Made:
    handcrafted = _handcrafted(step, work)
    pooled = pool([[work.features(key) for key in bag] for bag in step.bags], part_of(work.progress, 0, 0.7))
    chance = chance_table(pooled.vectors, handcrafted, step.seed, part_of(work.progress, 0.7, 1))
    np.savez(work.out / steps.POOLED, chance=chance, **vars(pooled))
    return Made()


def compare_features(step: steps.CompareFeatures, work: Work) -> Made:
    from slidesage.morphometry.fusion import Cases, compare

    handcrafted = _handcrafted(step, work)
    (endpoint := endpoint_of(step.observed, step.horizon, step.positive_labels)).require_enough()
    vectors = {title: stored_pool(work.site.artifact(key))[0].vectors for title, key in step.pooled.items()}
    known = {title: values[endpoint.known] for title, values in vectors.items()}
    found = compare(Cases(known, handcrafted[endpoint.known], endpoint.answers), step.cutoffs, step.seed, work.progress)
    (work.out / steps.COMPARISON).write_bytes(COMPARISON.dump_json(found))
    return Made()


def _handcrafted(step: steps.OnPatients, work: Work) -> Floats:
    if len(step.rows) < FEWEST_PATIENTS:
        raise CohortError(
            f"Only {len(step.rows)} patients have a slide that could be embedded, and it takes {FEWEST_PATIENTS}. "
            "Choose smaller tiles, or add slides."
        )
    handcrafted = by_patient(stored_table(work.site, step.table), step.rows, step.without)
    if not handcrafted.columns:
        raise CohortError("The table of handcrafted features holds nothing but the outcome. Choose another.")
    return handcrafted.values


@lru_cache(maxsize=1)
def _slide_encoder(folder: Path, weights_sha256: str, device: str) -> "LongNet":
    from slidesage.devices import choose_device
    from slidesage.encoders.longnet import load_slide_encoder

    return load_slide_encoder(folder, choose_device(device))
