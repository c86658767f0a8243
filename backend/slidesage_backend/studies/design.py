"""From cohorts and encoders to the analyses that the SAGE paper would run on them."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import Field
from sqlalchemy.orm import Session

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.errors import SlideSageError
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import all_within, get_visible
from slidesage_backend.concepts.tables import Concept
from slidesage_backend.features.service import files_of, shared_space
from slidesage_backend.features.tables import FeatureSet
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.schema import Input, Name
from slidesage_backend.sharing.service import require_role

_DECIDED = {"concept_encoder": None, "text_only": False, "model": None}


class Design(Input):
    outcome_sets: list[uuid.UUID] = Field(min_length=1, max_length=40)
    """Each stands for its cohort."""
    encoders: list[Name] = Field(min_length=1, max_length=8)
    """One that does not read text is explained in the space of each that does, or else by the cohort's examples."""
    text_only: bool = True
    """Also train a text-only model with each encoder that reads text."""
    settings: AnalysisSettings = AnalysisSettings()
    """What all the analyses share, such as the terms and `quick`. What the design decides is passed over."""


def designed(
    db: Session, user_id: uuid.UUID, name: str, design: Design, encoders: Sequence[EncoderSpec]
) -> Iterator[Analysis]:
    """Not yet stored. Features that a cohort has imported for an encoder are used in place of embedding its slides."""
    readers = [spec for spec in encoders if spec.reads_text and design.settings.terms]
    for outcome_set_id in dict.fromkeys(design.outcome_sets):
        cohort_id = get_visible(db, user_id, OutcomeSet, outcome_set_id).cohort_id
        require_role(db, user_id, cohort_id, "editor")
        imported = _imported(db, cohort_id)
        examples = [] if readers else [concept.id for concept in all_within(db, cohort_id, Concept) if concept.images]
        for spec in encoders:
            arms: dict[str, dict[str, object]] = {"": {}}
            if spec in readers and design.text_only:
                arms[", text-only"] = {"text_only": True}
            elif readers and spec not in readers:
                arms = {f", explained in {reader.title}": {"concept_encoder": reader.name} for reader in readers}
            for suffix, own in arms.items():
                shared: dict[str, object] = {
                    "encoder": spec.name,
                    "features": imported.get(spec.name),
                    "example_concepts": examples,
                }
                analysis = Analysis(
                    cohort_id=cohort_id, outcome_set_id=outcome_set_id, name=f"{name[:120]}: {spec.title}{suffix}"[:255]
                )
                analysis.author_id = user_id
                analysis.settings = design.settings.model_copy(update=_DECIDED | shared | own)
                yield analysis


def _imported(db: Session, cohort_id: uuid.UUID) -> dict[str, uuid.UUID]:
    """The cohort's sound feature sets, by their encoder's name."""
    found = {}
    for feature_set in all_within(db, cohort_id, FeatureSet):
        with suppress(SlideSageError):
            if (space := shared_space(feature_set, files_of(db, feature_set))) and space.encoder:
                found[space.encoder.name] = feature_set.id
    return found
