"""The report: one HTML file that needs no server and no network."""

import base64
from collections.abc import Callable
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from slidesage.figures.concepts import describe, format_p, profile_chart, scatter_chart
from slidesage.figures.outcomes import outcome_chart
from slidesage.findings import Findings

_PATCHES_SHOWN = 6
_TEMPLATES = Environment(loader=PackageLoader("slidesage.figures", "."), autoescape=True, undefined=StrictUndefined)


def report_html(findings: Findings, gallery_jpeg: Callable[[int, int], bytes]) -> str:
    """`gallery_jpeg` takes the positions of a concept, and of a patch in its gallery."""
    concepts = [
        {
            "chart": scatter_chart(findings, concept),
            "association": describe(concept.association),
            "source": concept.source,
            "patches": [
                (findings.roster.members[patch.patient].patient, base64.b64encode(gallery_jpeg(number, rank)).decode())
                for rank, patch in enumerate(concept.gallery[:_PATCHES_SHOWN])
            ],
        }
        for number, concept in enumerate(findings.concepts)
    ]
    return _TEMPLATES.get_template("report.html.jinja").render(
        findings=findings,
        performance=findings.assessment.performance,
        format_p=format_p,
        profile=profile_chart(findings) if concepts else None,
        curves=outcome_chart(findings),
        concepts=concepts,
        plotly=get_plotlyjs(),
        version=version("slidesage"),
    )
