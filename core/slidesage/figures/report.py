"""Reports: one HTML file each, which needs no server and no network."""

import base64
from collections.abc import Callable
from functools import partial
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from slidesage.figures import clinic, concepts, methods, reliance, study, trust
from slidesage.figures.numbers import format_p
from slidesage.figures.outcomes import outcome_chart
from slidesage.findings import Findings, GalleryPatch
from slidesage.scrutiny.clinic import Clinic
from slidesage.study import Cell, Study

_TEMPLATES = Environment(loader=PackageLoader("slidesage.figures"), autoescape=True, undefined=StrictUndefined)


def report_html(findings: Findings, asked: Clinic, jpeg: Callable[[GalleryPatch], bytes | None]) -> str:
    return _render(
        "analysis",
        findings=findings,
        image=lambda patch: _address(jpeg(patch)),
        profile=concepts.profile_chart(findings, findings.concepts) if findings.concepts else None,
        validation=trust.validation_chart(findings),
        curves=outcome_chart(findings),
        scatter=partial(concepts.scatter_chart, findings),
        describe=concepts.describe,
        facts=partial(concepts.concept_facts, findings),
        reliance=reliance.reliance_panels(findings),
        describe_missing=partial(reliance.describe_missing, findings),
        trust=list(filter(None, [*trust.trust_panels(findings), trust.artefact_chart(findings)])),
        clinic=clinic.clinic_panels(findings, asked),
        problems=asked.problems,
    )


def study_html(found: Study, jpeg: Callable[[Cell, GalleryPatch], bytes | None]) -> str:
    return _render(
        "study",
        study=found,
        image=lambda cell, patch: _address(jpeg(cell, patch)),
        performance=study.performance_table(found),
        arms=study.arm_figures(found),
        comparisons=study.comparison_panels(found),
    )


def _render(template: str, **shown: object) -> str:
    shared = {"methods": methods.methods_paragraph, "flow": methods.flow_table, "format_p": format_p}
    page = _TEMPLATES.get_template(f"{template}.html.jinja")
    return page.render(**shown, **shared, plotly=get_plotlyjs(), version=version("slidesage"))


def _address(jpeg: bytes | None) -> str | None:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" if jpeg else None
