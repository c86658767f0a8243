"""The patches of a cohort that lie furthest in a direction, with at most two of each patient."""

import numpy as np

from slidesage.arrays import Flags, Floats
from slidesage.concepts.attended import Found
from slidesage.concepts.directions import patch_scores
from slidesage.concepts.index import Files, search_index
from slidesage_backend.artifacts.files import FEATURES
from slidesage_backend.artifacts.steps import IndexPatches
from slidesage_backend.jobs import service as jobs
from slidesage_backend.results.stored import Stored

_OF_A_PATIENT = 2
_NUMBERS_READ = 400_000_000
"""1.6 GB of features."""


def search(stored: Stored, direction: Floats, count: int, among: Flags) -> tuple[list[Found], int]:
    """The best first, and of how many of these patients every patch was compared.

    An analysis may have finished without an index. It gets one once it turns out to be too large to do without.
    """
    site, bags = stored.site, [[view.features for view in views] for views in stored.scored.views]
    step = IndexPatches(bags=bags, projection=stored.result.projection)
    files, patients = [[site.artifact(key) / FEATURES for key in bag] for bag in bags], int(among.sum())
    if (index := site.artifact(step.key)).exists():
        return search_index(index, files, stored.projection, direction, among, count, _OF_A_PATIENT), patients
    found, searched = _by_samples(stored, files, direction, among)
    if searched < patients:
        with site.writing() as db:
            jobs.ensure(db, step)
        site.send_new_jobs()
    return sorted(found, key=lambda one: -one.score)[:count], searched


def _by_samples(stored: Stored, files: Files, direction: Floats, among: Flags) -> tuple[list[Found], int]:
    """Every patch of the likeliest patients is compared, and the kept sample of the rest."""
    sample, projection, numbers = stored.attended.sample, stored.projection, 0
    sampled = sample.best(direction, _OF_A_PATIENT * int(among.sum()), among[sample.patient], _OF_A_PATIENT)
    searched: dict[int, list[Found]] = {}
    for patient in dict.fromkeys(one.patient for one in sampled):
        scores = np.concatenate([patch_scores(path, direction, projection) for path in files[patient]])
        searched[patient] = [Found(patient, int(i), float(scores[i])) for i in np.argsort(-scores)[:_OF_A_PATIENT]]
        if (numbers := numbers + scores.size * direction.size) > _NUMBERS_READ:
            break
    rest = [one for one in sampled if one.patient not in searched]
    return rest + [one for its in searched.values() for one in its], len(searched)
