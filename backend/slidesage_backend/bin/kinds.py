"""What can be put in the bin, what goes along with it, and what it cannot come back without."""

import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, select

from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.tables import Cohort, OfCohort
from slidesage_backend.concepts.tables import Concept
from slidesage_backend.database import Base, Binnable
from slidesage_backend.dictionaries.tables import SavedDictionary
from slidesage_backend.features.tables import FeatureFile, FeatureSet
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.models.tables import Model
from slidesage_backend.morphometry.tables import HandcraftedTable
from slidesage_backend.outcomes.tables import OutcomeSet, OutcomeTable
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.segmenters.tables import SavedSegmenter
from slidesage_backend.slides.tables import CohortSlide, Slide
from slidesage_backend.studies.tables import Study, StudyMember
from slidesage_backend.tables import METADATA
from slidesage_backend.uploads.tables import Upload


@dataclass(frozen=True)
class Kind:
    table: Any
    noun: str
    needs: Callable[[Any], Iterable[uuid.UUID | None]] = lambda row: ()
    one_of_a_name: bool = False
    is_file: bool = False


def _of_analysis(row: Analysis) -> Iterable[uuid.UUID | None]:
    return row.outcome_set_id, row.settings.features, row.settings.model, *row.settings.example_concepts


def _of_fusion(row: Fusion) -> Iterable[uuid.UUID | None]:
    return row.outcome_set_id, row.settings.table, *(choice.features for choice in row.settings.embeddings)


KINDS = {
    kind.table.__tablename__: kind
    for kind in (
        Kind(Cohort, "cohort"),
        Kind(Slide, "slide", is_file=True),
        Kind(Analysis, "analysis", _of_analysis),
        Kind(OutcomeTable, "table", is_file=True),
        Kind(OutcomeSet, "outcome", lambda row: [row.table_id]),
        Kind(FeatureSet, "feature set"),
        Kind(FeatureFile, "feature file", lambda row: [row.feature_set_id], is_file=True),
        Kind(Concept, "example concept", one_of_a_name=True),
        Kind(SavedDictionary, "dictionary"),
        Kind(Model, "model"),
        Kind(Study, "study"),
        Kind(OutlineFile, "outline file", one_of_a_name=True, is_file=True),
        Kind(SavedSegmenter, "segmenter"),
        Kind(HandcraftedTable, "handcrafted table"),
        Kind(Fusion, "fusion study", _of_fusion),
    )
}

_MAPPED: dict[object, Any] = {mapper.local_table: mapper.class_ for mapper in Base.registry.mappers}
BINNABLE: list[Any] = [_MAPPED[table] for table in METADATA.sorted_tables if issubclass(_MAPPED[table], Binnable)]
"""Each after those that it refers to."""


def going_along(bin_id: uuid.UUID) -> list[tuple[Any, ColumnElement[bool]]]:
    """Which rows of which table follow those that are in this entry, in the order in which to take them."""

    def taken(table: Any) -> Any:
        return select(table.id).where(table.bin_id == bin_id)

    return [
        *((table, table.cohort_id.in_(taken(Cohort))) for table in BINNABLE if issubclass(table, OfCohort)),
        (Slide, Slide.id.in_(select(CohortSlide.slide_id).where(CohortSlide.cohort_id.in_(taken(Cohort))))),
        (CohortSlide, CohortSlide.slide_id.in_(taken(Slide))),
        (FeatureFile, FeatureFile.feature_set_id.in_(taken(FeatureSet))),
        (Upload, Upload.id.in_(taken(Slide)) | Upload.id.in_(taken(FeatureFile))),
        (Upload, Upload.feature_set_id.in_(taken(FeatureSet))),
        (StudyMember, StudyMember.analysis_id.in_(taken(Analysis))),
    ]
