"""One patient's page."""

import numpy as np
from fastapi import APIRouter

from slidesage.concepts.attended import Found
from slidesage.figures.patient import curve_chart, scores_chart
from slidesage.figures.style import Chart
from slidesage_backend.errors import NotFoundError
from slidesage_backend.results.access import Finished
from slidesage_backend.results.schemas import Patch, patches_out
from slidesage_backend.results.stored import Stored
from slidesage_backend.schema import Output

router = APIRouter(tags=["Results"])

_PATCHES = 8


class PatientDetail(Output):
    curve_chart: Chart | None
    scores_chart: Chart | None
    raising: list[Patch]
    """The patches that raise the risk, or the class's probability, the most. `score` is by how much."""
    lowering: list[Patch]


@router.get("/analyses/{analysis_id}/patients/{position}")
def get_patient(position: int, results: Finished) -> PatientDetail:
    """By their position in the results' `patients`."""
    findings, stored = results.findings, results.stored
    if not 0 <= position < len(findings.roster.members):
        raise NotFoundError("patient")
    return PatientDetail(
        curve_chart=curve_chart(findings, position),
        scores_chart=scores_chart(findings, position),
        raising=_strongest(stored, position, 1),
        lowering=_strongest(stored, position, -1),
    )


def _strongest(stored: Stored, patient: int, sign: int) -> list[Patch]:
    if not (stored.has_contributions and stored.read.showable[patient]):
        return []
    shares = np.concatenate([stored.contributions(patient, slide) for slide in range(len(stored.slide_ids[patient]))])
    rows = [row for row in np.argsort(-sign * shares)[:_PATCHES].tolist() if sign * shares[row] > 0]
    return patches_out(stored, stored.read.locate(Found(patient, row, float(shares[row])) for row in rows))
