"""The route that sets an analysis's prediction and concept scores against the handcrafted features."""

import uuid
from collections.abc import Sequence

import numpy as np
from fastapi import APIRouter

from slidesage.errors import CohortError
from slidesage.morphometry.aggregation import SlideTable
from slidesage.morphometry.joining import spearman, within_folds
from slidesage.morphometry.patients import by_patient, match_rows, with_tallies
from slidesage.outcomes.mapping import Outcome
from slidesage.outcomes.roster import Member
from slidesage.resampling import FEWEST_PATIENTS
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import get_visible
from slidesage_backend.errors import NotFoundError
from slidesage_backend.morphometry.pairs import FeaturePair, Pairing, Variable, feature_pairs, pairing
from slidesage_backend.morphometry.service import stored_table, table_key
from slidesage_backend.results.service import results_of
from slidesage_backend.schema import Output
from slidesage_backend.slides.service import slides_of

router = APIRouter(tags=["Morphometry"])


class JoinedScore(Output):
    title: str
    strongest: FeaturePair | None


class JoinOut(Output):
    patients: int
    scores: list[JoinedScore]
    """The prediction, and then each concept."""
    detail: Pairing
    """Of the chosen score, by Spearman's r."""
    caveat: str | None


@router.get("/analyses/{analysis_id}/morphometry")
def join_with_morphometry(
    analysis_id: uuid.UUID, caller: Caller, score: int = 0, feature: str | None = None, table: uuid.UUID | None = None
) -> JoinOut:
    """Scores are percentiles within each fold. Without `table`, the features are those that were measured here."""
    with caller.site.reading() as db:
        analysis = get_visible(db, caller.user_id, Analysis, analysis_id)
        findings, key = results_of(db, caller.site, analysis).findings, table_key(db, analysis.cohort_id, table)
        slide_ids = {slide.name: slide.id for slide in slides_of(db, analysis.cohort_id)}
    measured, members = with_tallies(stored_table(caller.site, key)), findings.roster.members
    rows = _rows_by_patient(measured, members)
    of_survival = any(member.observed.time is not None for member in members)
    scores = {"Predicted survival" if of_survival else "Prediction": findings.assessment.score}
    titles = [*scores, *(concept.association.concept for concept in findings.concepts)]
    if not 0 <= score < len(titles):
        raise NotFoundError("concept")

    values = np.column_stack([*scores.values(), *(concept.scores for concept in findings.concepts)])
    percentile = within_folds(values, np.array(findings.assessment.fold))[[m.patient in rows for m in members]]
    handcrafted = by_patient(measured, list(rows.values()))
    found = spearman(percentile, handcrafted.values)
    strongest = [next(iter(feature_pairs(handcrafted, found, row, most=1)), None) for row in range(len(titles))]
    patients = {patient: slide_ids.get(own[0]) for patient, own in rows.items()}
    shown = Variable(f"{titles[score]} (percentile)", percentile[:, score], findings.profile_caveat)
    return JoinOut(
        patients=len(rows),
        scores=[JoinedScore(title=title, strongest=pair) for title, pair in zip(titles, strongest, strict=True)],
        detail=pairing(patients, handcrafted, feature_pairs(handcrafted, found, score), shown, feature),
        caveat=findings.profile_caveat,
    )


def _rows_by_patient(measured: SlideTable, members: Sequence[Member]) -> dict[str, list[str]]:
    """The measured slide may be the one that the model read, or another of the patient's, in another stain."""
    outcomes = [Outcome(m.patient, m.observed, None, tuple(slide.name for slide in m.slides), {}) for m in members]
    matched = max((match_rows(measured, outcomes, by_column).members for by_column in (False, True)), key=len)
    if len(matched) < FEWEST_PATIENTS:
        raise CohortError(
            f"Only {len(matched)} of this analysis's patients have handcrafted features, and a correlation needs "
            f"{FEWEST_PATIENTS}. Measure more slides, or check that their names start with the patients' ids."
        )
    return {member.patient: [row.name for row in member.slides] for member in matched}
