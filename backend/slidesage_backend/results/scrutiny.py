"""Routes for what lies behind the profile, and for whether it can be trusted."""

import uuid

from fastapi import APIRouter

from slidesage.figures.clinic import clinic_panels
from slidesage.figures.methods import flow_table, methods_paragraph
from slidesage.figures.reliance import describe_missing, reliance_panels
from slidesage.figures.style import Chart, Panel, Table
from slidesage.figures.trust import artefact_chart, trust_panels
from slidesage.findings import InputFile
from slidesage.outcomes.factors import cells_of
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.cohorts.service import get_visible
from slidesage_backend.results.access import Finished
from slidesage_backend.results.context import Questions
from slidesage_backend.results.schemas import Patch, patches_out
from slidesage_backend.schema import Output

router = APIRouter(prefix="/analyses/{analysis_id}", tags=["Results"])


class Missing(Output):
    """A kind of attended tissue that the dictionary misses. Try its patches as examples to keep it as a concept."""

    gain: float
    r: float
    description: str
    gallery: list[Patch]


class Reliance(Output):
    panels: list[Panel]
    missing: list[Missing]


class Trust(Output):
    panels: list[Panel]
    artefact_chart: Chart | None


class Asked(Output):
    questions: Questions
    columns: list[str]
    """To choose from."""
    site: str | None
    """The column that is taken for the site."""


class ClinicOut(Output):
    panels: list[Panel]
    problems: list[str]


class Record(Output):
    methods: str
    flow: Table
    versions: dict[str, str]
    inputs: list[InputFile]


@router.get("/reliance")
def get_reliance(results: Finished) -> Reliance:
    """How much the dictionary explains and what it misses, which concepts move together, and what attention adds."""
    missing = [
        Missing(
            gain=kind.gain,
            r=kind.r,
            description=describe_missing(results.findings, kind),
            gallery=patches_out(results.stored, kind.gallery),
        )
        for kind in results.findings.missing
    ]
    return Reliance(panels=reliance_panels(results.findings), missing=missing)


@router.get("/trust")
def get_trust(results: Finished) -> Trust:
    """Shortcuts, artefacts and calibration."""
    return Trust(panels=trust_panels(results.findings), artefact_chart=artefact_chart(results.findings))


@router.get("/questions")
def get_questions(results: Finished) -> Asked:
    return Asked.model_validate(results.context)


@router.put("/questions", status_code=204)
def ask_questions(analysis_id: uuid.UUID, body: Questions, results: Finished, caller: Caller) -> None:
    """Nothing is trained again. The answers are in `clinic`, `trust` and the downloads."""
    known = results.context.questions
    for column in {*body.covariates, body.subgroups, body.site} - {*known.covariates, known.subgroups, known.site}:
        if column:
            cells_of(column, results.context.patients)
    with caller.site.writing() as db:
        get_visible(db, caller.user_id, Analysis, analysis_id).questions = body.model_dump()


@router.get("/clinic")
def get_clinic(results: Finished) -> ClinicOut:
    """The regression on the chosen covariates with and without the model, and the profile by subgroup."""
    return ClinicOut(panels=clinic_panels(results.findings, results.clinic), problems=results.clinic.problems)


@router.get("/record")
def get_record(results: Finished) -> Record:
    found = results.findings
    return Record(
        methods=methods_paragraph(found), flow=flow_table(found), versions=found.versions, inputs=found.inputs
    )
