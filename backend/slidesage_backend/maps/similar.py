"""The patches that look most like one patch, by the cosine between their features."""

import numpy as np

from slidesage.concepts.directions import patch_scores
from slidesage_backend.maps.scales import between_ends
from slidesage_backend.maps.schemas import PatchMap, Similar
from slidesage_backend.maps.search import search
from slidesage_backend.results.schemas import patches_out
from slidesage_backend.results.stored import Stored
from slidesage_backend.tries.marks import marked_patch, mean_vector
from slidesage_backend.tries.tables import Spot

_SHOWN = 24


def similarity_map(stored: Stored, like: Spot, patient: int, slide: int) -> PatchMap:
    vector = mean_vector(stored, [like])
    scale = between_ends(stored.attended.sample.scores(vector))
    cosines = patch_scores(stored.scored_features(patient, slide), vector, stored.projection)
    return PatchMap.of(stored.scored.grid(patient, slide), cosines, scale)


def similar_in_cohort(stored: Stored, like: Spot) -> Similar:
    """Among the other patients."""
    others = stored.scored.showable & (np.arange(len(stored.slide_ids)) != marked_patch(stored, like)[0].patient)
    found, searched = search(stored, mean_vector(stored, [like]), _SHOWN, others)
    patches = patches_out(stored, stored.scored.locate(found))
    return Similar(patches=patches, patients_searched=searched, patients=int(others.sum()))
