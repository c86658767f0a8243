"""A number for each patch of a slide. The browser colours them."""

import numpy as np

from slidesage.concepts.maps import attended_excess, leading
from slidesage.errors import SlideSageError
from slidesage.features.overlap import transfer
from slidesage.features.store import read_dimension, read_rows
from slidesage_backend.maps import scales
from slidesage_backend.maps.concepts import Concepts
from slidesage_backend.maps.schemas import CohortScale, Likeness, PatchFacts, PatchMap
from slidesage_backend.results.stored import Stored
from slidesage_backend.tries.marks import row_at
from slidesage_backend.tries.tables import Spot

_LEADING_SCALE = CohortScale(low=0, high=4)
_CONCEPTS_NAMED = 3


def attention_map(stored: Stored, patient: int, slide: int) -> PatchMap:
    values = stored.attention(patient, slide)
    return PatchMap.of(stored.read.grid(patient, slide), values, scales.attention_scale(stored, patient))


def contribution_map(stored: Stored, patient: int, slide: int) -> PatchMap:
    values = stored.contributions(patient, slide)
    return PatchMap.of(stored.read.grid(patient, slide), values, scales.contribution_scale(stored, patient))


def concept_map(concepts: Concepts, column: int, patient: int, slide: int) -> PatchMap:
    scale = scales.between_ends(concepts.sample[:, column])
    return PatchMap.of(concepts.stored.scored.grid(patient, slide), concepts.scores(patient, slide)[:, column], scale)


def attended_map(concepts: Concepts, column: int, patient: int, slide: int) -> PatchMap:
    stored, usual = concepts.stored, concepts.usual
    grid, attention = stored.scored.grid(patient, slide), stored.attention(patient, slide)
    if stored.scored.views[patient][slide] != stored.read.views[patient][slide]:
        attention = transfer(attention, stored.read.grid(patient, slide), grid)
    values = attended_excess(concepts.scores(patient, slide)[:, column], attention, usual.mean[column])
    high = scales.attention_scale(stored, patient).high * usual.spread[column]
    factor = stored.patches_of(patient) * len(grid) / len(stored.read.grid(patient, slide))
    return PatchMap.of(grid, values, CohortScale(low=0, high=high, factor=factor))


def leading_map(concepts: Concepts, patient: int, slide: int) -> PatchMap:
    order = concepts.commonest_first
    leaders, strength = leading(concepts.usual.standardised(concepts.scores(patient, slide)))
    names, places = tuple(concepts.names[column] for column in order), tuple(np.argsort(order)[leaders].tolist())
    named = {"names": names, "named": places}
    return PatchMap.of(concepts.stored.scored.grid(patient, slide), strength, _LEADING_SCALE).model_copy(update=named)


def dimension_map(stored: Stored, dimension: int, patient: int, slide: int) -> PatchMap:
    """Of the features that the model reads."""
    path = stored.read_features(patient, slide)
    if dimension >= (width := read_rows(path, np.array([0])).shape[1]):
        raise SlideSageError(f"The dimensions run from 0 to {width - 1}.")
    cohort = [stored.read_features(other, 0) for other in range(len(stored.slide_ids))]
    scale = scales.dimension_scale(cohort, dimension)
    return PatchMap.of(stored.read.grid(patient, slide), read_dimension(path, dimension), scale)


def patch_facts(concepts: Concepts, spot: Spot) -> PatchFacts | None:
    stored = concepts.stored
    place = stored.position(spot.slide_id)
    if (row := row_at(stored.read.grid(*place), spot)) is None:
        return None
    attention = stored.attention(*place)
    return PatchFacts(
        attention=attention[row],
        times_even_share=attention[row] * stored.patches_of(place[0]),
        above=np.mean(attention < attention[row]),
        contribution=stored.contributions(*place)[row] if stored.has_contributions else None,
        concepts=_likenesses(concepts, spot, *place),
    )


def _likenesses(concepts: Concepts, spot: Spot, patient: int, slide: int) -> list[Likeness]:
    if not concepts.names or (row := row_at(concepts.stored.scored.grid(patient, slide), spot)) is None:
        return []
    scores, usual = concepts.scores(patient, slide)[row], concepts.usual
    return [
        Likeness(concept=concepts.names[j], cosine=scores[j], above=usual.share_below(scores[j], j))
        for j in np.argsort(-usual.standardised(scores))[:_CONCEPTS_NAMED]
    ]
