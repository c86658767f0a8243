"""Reading a finished analysis from its artifacts."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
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
from slidesage.mil.cards import TrainingSet, as_zip, read_card
from slidesage.slides.patches import PatchGrid
from slidesage.slides.scale import magnification_at
from slidesage_backend.analyses.notes import roster_notes
from slidesage_backend.analyses.recipe import Recipe, Result
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.database import Json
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

    def patch_map(self, slide_id: uuid.UUID, concept: int | None) -> tuple[PatchGrid, Floats]:
        """One number for each patch: its attention, or its score for a concept."""
        result, artifact = self.result, self.site.artifact
        scans = ((source, result.recipe.sources[source].scan) for source in result.features)
        source, scan = next(((source, scan) for source, scan in scans if scan and scan.id == slide_id), ("", None))
        if scan is None:
            raise NotFoundError("slide in this analysis")
        if concept is None:
            with np.load(artifact(result.predictions) / files.ATTENTION) as attention:
                key = result.features[source]
                return read_grid(artifact(key) / files.FEATURES, scan.mpp), attention[key]
        self.check_concept(concept)
        features = artifact(result.concept_features[source]) / files.FEATURES
        direction = np.load(artifact(result.profile) / files.VECTORS)[concept]
        return read_grid(features, scan.mpp), patch_scores(
            features, direction, stored_projection(self.site, result.projection)
        )

    def check_concept(self, concept: int) -> None:
        if not 0 <= concept < len(self.findings.concepts):
            raise NotFoundError("concept")

    def model_zip(self) -> bytes:
        """The five folds' weights, and a card with what it takes to apply them rightly elsewhere."""
        if self.result.trained is None:
            raise ConflictError("This analysis applied a frozen model, and trained none.")
        folder, recipe, found = self.site.artifact(self.result.trained), self.result.recipe, self.findings.assessment
        card, fold = read_card(folder), np.array(found.fold)
        folds = [replace(r, held_out_scores=sorted(found.score[fold == n].tolist())) for n, r in enumerate(card.folds)]
        contents = (content for slide in recipe.roster.slides for content in recipe.sources[slide.id].contents)
        trained_on = TrainingSet.of((member.patient for member in recipe.roster.members), contents)
        return as_zip(replace(card, space=recipe.space, folds=folds, trained_on=trained_on), folder)

    @property
    def downloads(self) -> dict[str, Callable[[], bytes]]:
        """How to make each file that there is to download, by its name."""
        findings = self.findings
        return {
            "report.html": lambda: report_html(findings, self.gallery_jpeg).encode(),
            "summary.json": lambda: exports.summary_json(findings).encode(),
            "predictions.csv": lambda: exports.predictions_csv(findings),
            **({"concepts.csv": lambda: exports.concepts_csv(findings)} if findings.concepts else {}),
            **({"model.zip": self.model_zip} if self.result.trained else {}),
        }


def results_of(db: Session, site: Site, analysis: Analysis) -> Results:
    if not analysis.result:
        raise ConflictError("The analysis has no results yet. Start it, and wait until it is done.")
    result = Result.model_validate(analysis.result)
    recipe, cohort = result.recipe, db.get_one(Cohort, analysis.cohort_id)
    measured = _measured(site.artifact(result.profile))
    findings = Findings(
        cohort=cohort.name,
        analysis=analysis.name,
        simulated=cohort.simulation_key is not None,
        first_look=bool(recipe.predictor and recipe.predictor.sample),
        roster=recipe.roster,
        time_unit=recipe.time_unit,
        assessment=measured.assessment,
        concepts=measured.concepts,
        settings=_settings(recipe, db.get_one(Artifact, result.trained).summary if result.trained else {}),
        notes=[*recipe.notes, *roster_notes(recipe.roster, measured.assessment.was_in_training)],
    )
    return Results(site, result, findings)


def stored_projection(site: Site, key: str | None) -> Floats | None:
    """None also where the features turned out to be projected already."""
    path = site.artifact(key) / files.PROJECTION if key else None
    return np.load(path) if path and path.exists() else None


def _settings(recipe: Recipe, chosen: Json) -> Json:
    """As they really were. What does not apply, or is not known, is left out."""
    space, concepts = recipe.space, recipe.concepts
    settings = {
        "encoder": space.encoder or "not known",
        "features": "made here" if recipe.predictor else "imported",
        "weights_sha256": space.weights_sha256 or None,
        "patch_px": space.patch_px or None,
        "magnification": round(magnification_at(space.patch_mpp), 3) if space.patch_mpp else None,
        "first_look_patches": recipe.predictor and recipe.predictor.sample,
        "slides_of_a_patient": "one drawn at random" if recipe.settings.one_slide_each else "pooled",
        "frozen_model": recipe.model and f"{recipe.model.name} ({recipe.model.card.family})",
        "model_outputs": recipe.model and recipe.model.meaning.outputs,
        "settings_tried": None if recipe.model else len(recipe.grid),
        **chosen,
        "concept_encoder": concepts and concepts.space.encoder,
        "templates": recipe.settings.templates if concepts and concepts.terms else None,
        "seed": recipe.settings.seed,
        "version": version("slidesage"),
    }
    return {name: value for name, value in settings.items() if value is not None}


@lru_cache(maxsize=8)
def _measured(profile: Path) -> Measured:
    return MEASURED.validate_json((profile / files.MEASURED).read_bytes())
