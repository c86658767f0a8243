"""From a request's address to the thing that it is about, and that thing's cohort."""

import uuid
from dataclasses import dataclass
from typing import Any

from fastapi import Request
from sqlalchemy import null, select
from sqlalchemy.orm import Session

from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.concepts.tables import Concept
from slidesage_backend.errors import NotFoundError
from slidesage_backend.features.tables import FeatureFile, FeatureSet
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.models.tables import Model
from slidesage_backend.morphometry.tables import HandcraftedTable
from slidesage_backend.outcomes.tables import OutcomeSet, OutcomeTable
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.segmenters.tables import SavedSegmenter
from slidesage_backend.slides.tables import CohortSlide
from slidesage_backend.studies.tables import Study
from slidesage_backend.uploads.tables import Upload

_Columns = tuple[str, Any, Any, Any]
"""What one is called, and the columns of its id, of whose it is, and of its name."""

_UNNAMED = null()
"""A file's name may be a patient's."""

_OF_COHORTS: dict[str, _Columns] = {
    "cohorts": ("cohort", Cohort.id, Cohort.id, Cohort.name),
    "slides": ("slide", CohortSlide.slide_id, CohortSlide.cohort_id, _UNNAMED),
    "uploads": ("upload", Upload.id, Upload.cohort_id, _UNNAMED),
    "feature-sets": ("feature set", FeatureSet.id, FeatureSet.cohort_id, FeatureSet.name),
    "feature-files": ("feature file", FeatureFile.id, FeatureFile.cohort_id, _UNNAMED),
    "tables": ("outcome table", OutcomeTable.id, OutcomeTable.cohort_id, _UNNAMED),
    "outcome-sets": ("outcome set", OutcomeSet.id, OutcomeSet.cohort_id, OutcomeSet.name),
    "concepts": ("concept", Concept.id, Concept.cohort_id, Concept.name),
    "analyses": ("analysis", Analysis.id, Analysis.cohort_id, Analysis.name),
    "outline-files": ("outline file", OutlineFile.id, OutlineFile.cohort_id, _UNNAMED),
    "handcrafted-tables": ("handcrafted table", HandcraftedTable.id, HandcraftedTable.cohort_id, HandcraftedTable.name),
    "fusions": ("fusion", Fusion.id, Fusion.cohort_id, Fusion.name),
}
_OF_PEOPLE: dict[str, _Columns] = {
    "studies": ("study", Study.id, Study.owner_id, Study.name),
    "models": ("model", Model.id, Model.owner_id, Model.name),
    "segmenters": ("segmenter", SavedSegmenter.id, SavedSegmenter.owner_id, SavedSegmenter.name),
}
_COLLECTIONS = _OF_COHORTS | _OF_PEOPLE


@dataclass(frozen=True)
class Subject:
    kind: str
    name: str | None
    cohort_id: uuid.UUID | None = None
    owner_id: uuid.UUID | None = None


@dataclass(frozen=True)
class Address:
    collection: str
    id: str

    def look_up(self, db: Session) -> Subject:
        kind, id_column, whose_column, name_column = _COLLECTIONS[self.collection]
        try:
            row = db.execute(select(whose_column, name_column).where(id_column == uuid.UUID(self.id))).first()
        except ValueError:
            row = None
        if row is None:
            raise NotFoundError(kind)
        whose, name = row
        return Subject(kind, name, owner_id=whose) if self.collection in _OF_PEOPLE else Subject(kind, name, whose)


def address_of(request: Request) -> Address | None:
    """For `/api/v1/COLLECTION/ID/…`."""
    collection = request.scope["path"].split("/")[3]
    first = next(iter(request.path_params.values()), None)
    return Address(collection, first) if first and collection in _COLLECTIONS else None
