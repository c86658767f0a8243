from functools import lru_cache
from pathlib import Path

import numpy as np

from slidesage.arrays import Floats
from slidesage.concepts.attended import Attended
from slidesage.concepts.directions import example_direction, text_direction
from slidesage.concepts.profile import concept_profile, favourable_first
from slidesage.features.store import read_grid
from slidesage.findings import ConceptFinding, GalleryPatch, Measured
from slidesage.outcomes.concordance import survival_performance
from slidesage.outcomes.survival import Survival
from slidesage.progress import tracked
from slidesage.slides.deep_zoom import as_jpeg
from slidesage.slides.reader import Box, Slide
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import ExplainModel
from slidesage_backend.results.service import MEASURED
from slidesage_backend.slides.files import unchanged_path
from slidesage_worker.tasks.models import feature_files
from slidesage_worker.work import Made, Work

_GALLERY_PATCHES = 12
_GALLERY_PX = 256


def explain(step: ExplainModel, work: Work) -> Made:
    predictions = work.site.artifact(step.predictions)
    with np.load(predictions / files.HELD_OUT) as held_out, np.load(predictions / files.ATTENDED) as stored:
        fold, score, attended = held_out["fold"], held_out["score"], Attended(**stored)
    performance = survival_performance(Survival(np.array(step.time), np.array(step.event)), score, fold, step.seed)

    concepts = []
    if step.names:
        from_text, directions = _directions(step, work, attended)
        scores = attended.concept_scores(directions)
        profile = concept_profile(step.names, scores, score, fold, step.seed)
        order, features = favourable_first(profile), feature_files(work, step.bags)
        np.save(work.out / files.VECTORS, directions[order])
        for j in order:
            gallery = [_locate(features, *example) for example in attended.examples(directions[j], _GALLERY_PATCHES)]
            concepts.append(
                ConceptFinding(profile[j], "text" if j < from_text else "examples", scores[:, j].tolist(), gallery)
            )
        _save_galleries(step, work, concepts)
    (work.out / files.MEASURED).write_bytes(
        MEASURED.dump_json(Measured(performance, fold.tolist(), score.tolist(), concepts))
    )
    return Made()


def _directions(step: ExplainModel, work: Work, attended: Attended) -> tuple[int, Floats]:
    """How many are from text, and all of them as [concepts, dimensions]."""
    terms, examples = (
        np.load(work.site.artifact(key) / files.VECTORS) if key else None for key in (step.terms, step.examples)
    )
    from_text = [] if terms is None else list(text_direction(terms))
    from_examples = [] if examples is None else list(example_direction(examples, attended.background))
    return len(from_text), np.stack(from_text + from_examples)


def _locate(features: list[list[Path]], patient: int, row: int, score: float) -> GalleryPatch:
    """From a row of a patient's bag to its place on one of their slides."""
    for slide, path in enumerate(features[patient]):
        grid = read_grid(path)
        if row < len(grid):
            x_px, y_px = grid.corners_px[row].tolist()
            return GalleryPatch(patient, slide, x_px, y_px, grid.side_px, score)
        row -= len(grid)
    raise IndexError(row)


def _save_galleries(step: ExplainModel, work: Work, concepts: list[ConceptFinding]) -> None:
    @lru_cache(maxsize=1)
    def opened(patient: int, slide: int) -> Slide:
        return Slide(unchanged_path(work.site, step.files[patient][slide]))

    named = {
        files.gallery_image(n, rank): p for n, concept in enumerate(concepts) for rank, p in enumerate(concept.gallery)
    }
    for name, patch in tracked(sorted(named.items(), key=lambda item: (item[1].patient, item[1].slide)), work.progress):
        box = Box(patch.x_px, patch.y_px, patch.side_px, patch.side_px)
        (work.out / name).write_bytes(as_jpeg(opened(patch.patient, patch.slide).read(box, _GALLERY_PX, _GALLERY_PX)))
