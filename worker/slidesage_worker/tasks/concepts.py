from collections import defaultdict

import numpy as np

from slidesage.concepts.directions import example_mean, prompt_vectors
from slidesage.concepts.examples import read_example
from slidesage.errors import CohortError
from slidesage.features.store import feature_blocks
from slidesage.progress import tracked
from slidesage.wording import listed
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import EmbedExamples, FindProjection, ReadTerms
from slidesage_backend.concepts.service import example_path, examples_folder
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
    tower, folder, spec = weights.image_tower(), examples_folder(work.site, step.cohort_id), weights.spec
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
