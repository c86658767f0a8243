from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from slidesage.arrays import Floats
from slidesage.assessment import Assessment, assess
from slidesage.concepts.attended import Attended, attend, joined
from slidesage.concepts.directions import example_direction, projected, text_direction
from slidesage.concepts.profile import concept_profile, favourable_first
from slidesage.errors import CohortError
from slidesage.features.overlap import transfer
from slidesage.features.store import read_features, read_grid
from slidesage.findings import ConceptFinding, GalleryPatch, Measured
from slidesage.progress import tracked
from slidesage.slides.deep_zoom import as_jpeg
from slidesage.slides.reader import Box, DamagedRegionError, Slide
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import ExplainModel, GatherAttended
from slidesage_backend.results.service import MEASURED, stored_projection
from slidesage_backend.slides.files import unchanged_path
from slidesage_worker.work import Made, Work

_GALLERY_PATCHES = 12
_GALLERY_PX = 256


def gather(step: GatherAttended, work: Work) -> Made:
    projection, patients = stored_projection(work.site, step.projection), []
    with np.load(work.site.artifact(step.predictions) / files.ATTENTION) as stored:

        def attention_on(scored: str, read: str, slide_mpp: float | None) -> Floats:
            if scored == read:
                return np.asarray(stored[read])
            return transfer(stored[read], *(read_grid(work.features(key), slide_mpp) for key in (read, scored)))

        for patient, bag in enumerate(tracked(step.concept_bags, work.progress)):
            attention = np.concatenate([*map(attention_on, bag, step.bags[patient], step.slide_mpp[patient])])
            if not attention.any():
                raise CohortError(
                    "On some slide the two encoders' patches do not overlap. Check the coordinates' unit."
                )
            features = np.concatenate([projected(read_features(work.features(key)), projection) for key in bag])
            patients.append(attend(patient, features, attention / attention.sum()))
    np.savez(work.out / files.ATTENDED, **vars(joined(patients)))
    return Made()


def explain(step: ExplainModel, work: Work) -> Made:
    with np.load(work.site.artifact(step.predictions) / files.PREDICTIONS) as predictions:
        assessment = assess(
            predictions["outputs"],
            predictions["fold"],
            step.observed,
            classes=step.classes,
            explained_class=step.explained_class,
            was_in_training=step.was_in_training,
            scores_are_percentiles=step.scores_are_percentiles,
            seed=step.seed,
        )
    concepts = []
    if step.attended:
        with np.load(work.site.artifact(step.attended) / files.ATTENDED) as stored:
            concepts = _with_images(step, work, _concepts(step, work, Attended(**stored), assessment))
    (work.out / files.MEASURED).write_bytes(MEASURED.dump_json(Measured(assessment, concepts)))
    return Made()


def _concepts(step: ExplainModel, work: Work, attended: Attended, assessment: Assessment) -> list[ConceptFinding]:
    from_text, directions = _directions(step, work, attended)
    scores = attended.concept_scores(directions)
    profile = concept_profile(step.names, scores, assessment.score, np.array(assessment.fold), step.seed)
    order, showable = favourable_first(profile), np.array([all(view.files for view in views) for views in step.views])
    np.save(work.out / files.VECTORS, directions[order])
    return [
        ConceptFinding(
            profile[j],
            "text" if j < from_text else "examples",
            scores[:, j].tolist(),
            [_locate(step, work, *found) for found in attended.examples(directions[j], _GALLERY_PATCHES, showable)],
        )
        for j in order
    ]


def _directions(step: ExplainModel, work: Work, attended: Attended) -> tuple[int, Floats]:
    """How many are from text, and all of them as [concepts, dimensions]."""
    terms, examples = (
        np.load(work.site.artifact(key) / files.VECTORS) if key else None for key in (step.terms, step.examples)
    )
    from_text = [] if terms is None else list(text_direction(terms))
    from_examples = [] if examples is None else list(example_direction(examples, attended.background))
    return len(from_text), np.stack(from_text + from_examples)


def _locate(step: ExplainModel, work: Work, patient: int, row: int, score: float) -> GalleryPatch:
    """From a row of a patient's bag to its place on one of their slides."""
    for slide, view in enumerate(step.views[patient]):
        grid = read_grid(work.features(view.features), view.slide_mpp)
        if row < len(grid):
            x_px, y_px = grid.corners_px[row].tolist()
            return GalleryPatch(patient, slide, x_px, y_px, grid.side_px, score)
        row -= len(grid)
    raise IndexError(row)


def _with_images(step: ExplainModel, work: Work, concepts: list[ConceptFinding]) -> list[ConceptFinding]:
    """Save the galleries' images. A patch that is damaged, which imported features cannot know, is dropped."""

    @lru_cache(maxsize=1)
    def opened(patient: int, slide: int) -> Slide:
        return Slide(unchanged_path(work.site, step.views[patient][slide].files))

    images, patches = {}, {patch for concept in concepts for patch in concept.gallery}
    for patch in tracked(sorted(patches, key=lambda patch: (patch.patient, patch.slide)), work.progress):
        box = Box(patch.x_px, patch.y_px, patch.side_px, patch.side_px)
        with suppress(DamagedRegionError):
            images[patch] = as_jpeg(opened(patch.patient, patch.slide).read(box, _GALLERY_PX, _GALLERY_PX))
    kept = [replace(concept, gallery=[patch for patch in concept.gallery if patch in images]) for concept in concepts]
    for number, concept in enumerate(kept):
        for rank, patch in enumerate(concept.gallery):
            (work.out / files.gallery_image(number, rank)).write_bytes(images[patch])
    return kept
