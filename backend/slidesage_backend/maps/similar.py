"""The patches that look most like one patch, by the cosine between their features."""

import numpy as np

from slidesage.arrays import Floats
from slidesage.concepts.attended import Found
from slidesage.concepts.directions import patch_scores
from slidesage_backend.maps.scales import between_ends
from slidesage_backend.maps.schemas import PatchMap, Similar
from slidesage_backend.results.schemas import patches_out
from slidesage_backend.results.stored import Stored
from slidesage_backend.tries.marks import marked_patch, mean_vector
from slidesage_backend.tries.tables import Spot

_SHOWN, _OF_A_PATIENT = 24, 2
_NUMBERS_READ = 400_000_000
"""1.6 GB of features."""


def similarity_map(stored: Stored, like: Spot, patient: int, slide: int) -> PatchMap:
    vector = mean_vector(stored, [like])
    scale = between_ends(stored.attended.sample.scores(vector))
    return PatchMap.of(stored.scored.grid(patient, slide), _cosines(stored, vector, patient, slide), scale)


def similar_in_cohort(stored: Stored, like: Spot) -> Similar:
    """Among the other patients. Every patch of the likeliest is compared, and the kept sample of the rest."""
    vector, sample, own = mean_vector(stored, [like]), stored.attended.sample, marked_patch(stored, like)[0].patient
    others = stored.scored.showable & (np.arange(len(stored.slide_ids)) != own)
    sampled = sample.best(vector, _OF_A_PATIENT * int(others.sum()), others[sample.patient], _OF_A_PATIENT)
    searched: dict[int, list[Found]] = {}
    numbers = 0
    for patient in dict.fromkeys(one.patient for one in sampled):
        cosines = np.concatenate([_cosines(stored, vector, patient, n) for n in range(len(stored.slide_ids[patient]))])
        searched[patient] = [Found(patient, int(i), float(cosines[i])) for i in np.argsort(-cosines)[:_OF_A_PATIENT]]
        if (numbers := numbers + cosines.size * vector.size) > _NUMBERS_READ:
            break
    found = [one for one in sampled if one.patient not in searched] + [one for its in searched.values() for one in its]
    best = stored.scored.locate(sorted(found, key=lambda one: -one.score)[:_SHOWN])
    return Similar(patches=patches_out(stored, best), patients_searched=len(searched), patients=int(others.sum()))


def _cosines(stored: Stored, vector: Floats, patient: int, slide: int) -> Floats:
    return patch_scores(stored.scored_features(patient, slide), vector, stored.projection)
