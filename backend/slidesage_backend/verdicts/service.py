import uuid
from dataclasses import replace

from sqlalchemy.orm import Session

from slidesage.findings import ConceptFinding
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.results.stored import Stored
from slidesage_backend.verdicts.tables import Verdict


def with_verdicts(
    db: Session, cohort_id: uuid.UUID, stored: Stored, *families: list[ConceptFinding]
) -> list[list[ConceptFinding]]:
    said: dict[object, bool] = {
        (v.concept, v.slide_id, v.x_px, v.y_px, v.side_px): v.right for v in all_within(db, cohort_id, Verdict)
    }

    def judged(concept: ConceptFinding) -> ConceptFinding:
        squares = ((stored.slide_ids[p.patient][p.slide], p.x_px, p.y_px, p.side_px) for p in concept.gallery)
        return replace(concept, verdicts=[said.get((concept.name, *square)) for square in squares])

    return [list(map(judged, family)) for family in families]
