import numpy as np

from slidesage.concepts.directions import example_mean, prompt_vectors
from slidesage.concepts.examples import read_example
from slidesage.progress import tracked
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import EmbedExamples, ReadTerms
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
    tower = weights_of(work.site.settings, step.encoder, step.space.weights_sha256).image_tower()
    folder = examples_folder(work.site, step.cohort_id)
    means = [
        example_mean((read_example(example_path(folder, image), image) for image in images), tower, step.space.patch_px)
        for images in tracked(step.images, work.progress)
    ]
    np.save(work.out / files.VECTORS, means)
    return Made()
