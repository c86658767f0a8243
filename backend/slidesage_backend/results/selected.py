"""A concept's gallery among the patients whom the user has selected."""

import math
import uuid
from dataclasses import replace

import numpy as np
from fastapi import APIRouter
from pydantic import NonNegativeInt

from slidesage.arrays import Flags, Floats
from slidesage.findings import GalleryPatch
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.errors import NotFoundError
from slidesage_backend.maps.concepts import AllConcepts
from slidesage_backend.results.access import Finished
from slidesage_backend.results.schemas import Patch, concept_detail
from slidesage_backend.results.stored import Stored
from slidesage_backend.schema import Input
from slidesage_backend.verdicts.service import with_verdicts

router = APIRouter(tags=["Results"])

_PATCHES = 12
_TOP_TENTH = 0.9


class Among(Input):
    concept: str
    patients: set[NonNegativeInt]
    """By their positions in the results' `patients`."""


@router.post("/analyses/{analysis_id}/gallery")
def gallery_among(
    analysis_id: uuid.UUID, body: Among, results: Finished, concepts: AllConcepts, caller: Caller
) -> list[Patch]:
    """Their patches with a score that is high for the whole cohort, the attended ones first. There may be none."""
    stored, everyone = results.stored, np.arange(len(results.findings.roster.members))
    if max(body.patients, default=0) >= len(everyone):
        raise NotFoundError("patient")
    chosen = np.isin(everyone, list(body.patients)) & stored.scored.showable
    concept = replace(results.concept(body.concept), gallery=_gallery(stored, concepts.direction(body.concept), chosen))
    with caller.site.reading() as db:
        [[judged]] = with_verdicts(db, db.get_one(Analysis, analysis_id).cohort_id, stored, [concept])
    return concept_detail(results, judged).gallery


def _gallery(stored: Stored, direction: Floats, chosen: Flags) -> list[GalleryPatch]:
    attended, found = stored.attended, dict[tuple[int, int], GalleryPatch]()
    high = np.quantile(attended.sample.scores(direction), _TOP_TENTH)
    each = math.ceil(_PATCHES / max(1, chosen.sum()))
    for patches, little_attention in ((attended.top, False), (attended.sample, True)):
        for one in patches.best(direction, _PATCHES, chosen[patches.patient], each):
            if one.score >= high and one[:2] not in found and len(found) < _PATCHES:
                found[one[:2]] = replace(stored.scored.locate([one])[0], little_attention=little_attention)
    return list(found.values())
