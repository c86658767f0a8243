from collections.abc import Sequence

import numpy as np

from slidesage.arrays import Flags, Floats, unit
from slidesage.concepts.attended import attend, joined
from slidesage.concepts.directions import example_direction, projected, text_direction
from slidesage.errors import ConceptError, SlideError
from slidesage.features.limiting import under
from slidesage.features.store import read_features, read_grid, read_rows, write_subset
from slidesage.progress import tracked
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts import limit_steps as steps
from slidesage_backend.limits.keeping import scores_of, within_areas
from slidesage_backend.results.stored import stored_projection
from slidesage_backend.tries.marks import row_at
from slidesage_worker.work import Made, Work


def keep_in_areas(step: steps.KeepInAreas, work: Work) -> Made:
    kept = within_areas(work.site, step.areas, step.scan, read_grid(work.features(step.features), step.slide_mpp))
    return _save(kept, step, work, "None of its patches is left by the areas to include and exclude.")


def keep_by_score(step: steps.KeepByScore, work: Work) -> Made:
    folder, projection = work.site.artifact(step.direction), stored_projection(work.site, step.projection)
    direction, of_cohort = np.load(folder / files.VECTORS), np.load(folder / steps.SAMPLE_SCORES)
    scores = scores_of(work.features(step.features), work.features(step.scored), step.slide_mpp, direction, projection)
    why_none = f"None of its patches scores {step.threshold.keep} the limit's threshold."
    made = _save(step.threshold.passed(scores, of_cohort), step, work, why_none)
    return Made(made.summary | {"score": step.threshold.score(of_cohort)})


def keep_under(step: steps.KeepUnder, work: Work) -> Made:
    kept = under(*(read_grid(work.features(key), step.slide_mpp) for key in (step.kept, step.features)))
    return _save(kept, step, work, "The second encoder has no patch where the limit keeps any.")


def find_direction(step: steps.FindDirection, work: Work) -> Made:
    """The tissue is sampled as an analysis samples it, so a preview in one without this limit is exact."""
    projection, patients = stored_projection(work.site, step.projection), []
    for patient, bag in enumerate(tracked(step.bags, work.progress)):
        features = np.concatenate([projected(read_features(work.features(key)), projection) for key in bag])
        patients.append(attend(patient, features, np.full(len(features), 1 / len(features), np.float32)))
    tissue = joined(patients)
    if given := step.term or step.examples:
        (vectors,) = np.load(work.site.artifact(given) / files.VECTORS)
        direction = text_direction(vectors) if step.term else example_direction(vectors, tissue.background)
    else:
        against = _mean(step.marked_against, projection, work) if step.marked_against else None
        direction = example_direction(_mean(step.marked, projection, work), tissue.background, against)
    tissue.save(work.out)
    np.save(work.out / files.VECTORS, direction)
    np.save(work.out / steps.SAMPLE_SCORES, tissue.sample.scores(direction))
    return Made()


def _mean(marks: Sequence[steps.Mark], projection: Floats | None, work: Work) -> Floats:
    vectors = {}
    for mark in marks:
        grid = read_grid(path := work.features(mark.features), mark.slide_mpp)
        if (row := row_at(grid, mark.spot)) is not None:
            vectors[mark.features, row] = read_rows(path, np.array([row]))[0]
    if not vectors:
        raise ConceptError("The marks of the limit lie on none of this analysis's patches. Mark them again.")
    return np.asarray(unit(projected(np.stack(list(vectors.values())), projection)).mean(axis=0))


def _save(kept: Flags, step: steps.Keep, work: Work, why_none: str) -> Made:
    if not kept.any():
        raise SlideError(why_none)
    write_subset(work.out / files.FEATURES, work.features(step.features), kept)
    return Made({"patches": int(kept.sum())})
