"""Reading a finished analysis from its artifacts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from slidesage.arrays import Floats
from slidesage.concepts.directions import patch_scores
from slidesage.features.store import read_grid
from slidesage.figures import exports
from slidesage.figures.report import report_html
from slidesage.findings import Findings, Measured
from slidesage.slides.patches import PatchGrid
from slidesage.slides.scale import magnification_at
from slidesage_backend.analyses.recipe import Result
from slidesage_backend.analyses.selection import roster_notes
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.site import Site

MEASURED = TypeAdapter(Measured)


@dataclass(frozen=True)
class Results:
    site: Site
    result: Result
    findings: Findings

    def gallery_jpeg(self, concept: int, rank: int) -> bytes:
        path = self.site.artifact(self.result.profile) / files.gallery_image(concept, rank)
        if not path.exists():
            raise NotFoundError("patch")
        return path.read_bytes()

    def patch_map(self, slide_id: str, concept: int | None) -> tuple[PatchGrid, Floats]:
        """One number for each patch: its attention in the fold that held the patient out, or a concept's score."""
        if slide_id not in self.result.features:
            raise NotFoundError("slide in this analysis")
        key = self.result.features[slide_id]
        features = self.site.artifact(key) / files.FEATURES
        if concept is None:
            with np.load(self.site.artifact(self.result.predictions) / files.ATTENTION) as attention:
                return read_grid(features), attention[key]
        self.check_concept(concept)
        directions = np.load(self.site.artifact(self.result.profile) / files.VECTORS)
        return read_grid(features), patch_scores(features, directions[concept])

    def check_concept(self, concept: int) -> None:
        if not 0 <= concept < len(self.findings.measured.concepts):
            raise NotFoundError("concept")

    @property
    def downloads(self) -> dict[str, Callable[[], str]]:
        """How to make each file that there is to download, by its name."""
        findings = self.findings
        return {
            "report.html": lambda: report_html(findings, self.gallery_jpeg),
            "summary.json": lambda: exports.summary_json(findings),
            "predictions.csv": lambda: exports.predictions_csv(findings),
            **({"concepts.csv": lambda: exports.concepts_csv(findings)} if findings.measured.concepts else {}),
        }


def results_of(db: Session, site: Site, analysis: Analysis) -> Results:
    if not analysis.result:
        raise ConflictError("The analysis has no results yet. Start it, and wait until it is done.")
    result = Result.model_validate(analysis.result)
    recipe, cohort = result.recipe, db.get_one(Cohort, analysis.cohort_id)
    findings = Findings(
        cohort=cohort.name,
        analysis=analysis.name,
        simulated=cohort.simulation_key is not None,
        roster=recipe.roster,
        time_unit=recipe.time_unit,
        measured=_measured(site.artifact(result.profile)),
        settings={
            "encoder": recipe.space.encoder,
            "weights_sha256": recipe.space.weights_sha256,
            "patch_px": recipe.space.patch_px,
            "magnification": round(magnification_at(recipe.space.patch_mpp), 3),
            "slides_of_a_patient": "one drawn at random" if recipe.one_slide_each else "pooled",
            "settings_tried": len(recipe.settings),
            **db.get_one(Artifact, result.model).summary,
            "seed": recipe.seed,
            **({"templates": recipe.templates} if recipe.terms else {}),
            "version": version("slidesage"),
        },
        notes=[note for note in (*roster_notes(recipe.roster), recipe.concept_note) if note],
    )
    return Results(site, result, findings)


@lru_cache(maxsize=8)
def _measured(profile: Path) -> Measured:
    return MEASURED.validate_json((profile / files.MEASURED).read_bytes())
