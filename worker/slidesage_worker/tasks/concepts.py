from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from slidesage.arrays import Floats
from slidesage.concepts.agreement import patch_agreement
from slidesage.concepts.directions import example_mean, patch_scores, prompt_vectors, text_direction
from slidesage.concepts.examples import read_example
from slidesage.concepts.index import build_index
from slidesage.errors import CohortError
from slidesage.features.store import feature_blocks, read_grid
from slidesage.progress import tracked
from slidesage.resampling import mean_where_defined
from slidesage.slides.patches import PatchGrid
from slidesage.wording import listed
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import (
    CompareEncoders,
    EmbedExamples,
    FindProjection,
    IndexPatches,
    ReadTerms,
    Scorer,
)
from slidesage_backend.concepts.service import example_path, examples_folder
from slidesage_backend.results.stored import stored_projection
from slidesage_worker.loaded import weights_of
from slidesage_worker.work import Made, Work


def read_terms(step: ReadTerms, work: Work) -> Made:
    """Writes [terms, templates, dimensions]."""
    tower = weights_of(work.site.settings, step.encoder, step.weights_sha256).text_tower()
    np.save(
        work.out / files.VECTORS,
        [prompt_vectors(term, step.templates, tower) for term in tracked(step.terms, work.progress)],
    )
    return Made()


def embed_examples(step: EmbedExamples, work: Work) -> Made:
    """Writes each concept's mean unit vector, [concepts, dimensions]."""
    from slidesage.encoders.text_space import load_projection

    weights = weights_of(work.site.settings, step.encoder, step.space.weights_sha256)
    tower = weights.image_tower(step.space.precision)
    folder, spec = examples_folder(work.site, step.cohort_id), weights.spec
    projection = load_projection(spec, weights.folder) if spec.needs_projection else None
    if projection is None and step.dimensions < spec.dimensions:  # Imported features of the class token alone.
        projection = np.eye(spec.dimensions, step.dimensions, dtype=np.float32)
    means = [
        example_mean((read_example(example_path(folder, i), i) for i in images), tower, step.space.patch_px, projection)
        for images in tracked(step.images, work.progress)
    ]
    np.save(work.out / files.VECTORS, means)
    return Made()


def find_projection(step: FindProjection, work: Work) -> Made:
    """Writes nothing where the features are in the text space already."""
    from slidesage.encoders.text_space import is_projected, load_projection

    weights, names = weights_of(work.site.settings, step.encoder, step.weights_sha256), defaultdict(list)
    for key, name in tracked(list(step.imported.items()), work.progress):
        names[is_projected(weights.spec, weights.folder, next(feature_blocks(work.features(key))))].append(name)
    if names[True] and names[False]:
        raise CohortError(
            f"Some features are projected into the text space ({listed(names[True], 3)}) and some are not "
            f"({listed(names[False], 3)}). Keep only one kind."
        )
    if not names[True]:
        np.save(work.out / files.PROJECTION, load_projection(weights.spec, weights.folder, step.dimensions))
    return Made({"already_projected": bool(names[True])})


def index_patches(step: IndexPatches, work: Work) -> Made:
    paths = [[work.features(key) for key in bag] for bag in step.bags]
    build_index(paths, stored_projection(work.site, step.projection), work.out, work.progress)
    return Made()


def compare(step: CompareEncoders, work: Work) -> Made:
    """For each term, the mean over slides of how alike the two encoders rank a slide's patches."""

    def side(scorer: Scorer) -> Iterator[tuple[Floats, PatchGrid]]:
        directions = text_direction(np.load(work.site.artifact(scorer.terms) / files.VECTORS)[scorer.positions])
        projection = stored_projection(work.site, scorer.projection)
        for path, mpp in zip(map(work.features, scorer.features), tracked(step.slide_mpp, work.progress), strict=True):
            yield patch_scores(path, directions.T, projection), read_grid(path, mpp)

    by_slide = [patch_agreement(*one, *other) for one, other in zip(*map(side, step.scorers), strict=True)]
    return Made({"r": [None if np.isnan(r) else float(r) for r in mean_where_defined(np.stack(by_slide))]})
