"""What was really done, and to which files: the record that a report and a methods paragraph are written from."""

from dataclasses import replace

from sqlalchemy.orm import Session

from slidesage.findings import InputFile, Measured
from slidesage.slides.scale import magnification_at
from slidesage_backend.analyses.recipe import Recipe
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.database import Json
from slidesage_backend.results.stored import Stored, stored_of


def settings_used(db: Session, stored: Stored) -> Json:
    """What does not apply, or is not known, is left out."""
    recipe, trained = stored.recipe, stored.result.trained
    space, concepts = recipe.space, recipe.concepts
    settings = {
        "encoder": space.encoder or "not known",
        "features": "made here" if recipe.predictor else "imported",
        "weights_sha256": space.weights_sha256 or None,
        "precision": space.precision if space.weights_sha256 else None,
        "patch_px": space.patch_px or None,
        "magnification": round(magnification_at(space.patch_mpp), 3) if space.patch_mpp else None,
        "first_look_patches": recipe.predictor and recipe.predictor.sample,
        **dict(stored.result.kept or {}),
        "slides_of_a_patient": "one drawn at random" if recipe.settings.one_slide_each else "pooled",
        "frozen_model": recipe.model and f"{recipe.model.name} ({recipe.model.card.family})",
        "model_outputs": recipe.model and recipe.model.meaning.outputs,
        "text_only": recipe.settings.text_only or None,
        "sites_apart": recipe.settings.sites_apart if recipe.sites else None,
        "settings_tried": None if recipe.model else len(recipe.grid),
        **(db.get_one(Artifact, trained).summary if trained else {}),
        "concept_encoder": concepts and concepts.space.encoder,
        "concept_precision": recipe.scorer and recipe.scorer.space.precision,
        "dictionary": concepts and concepts.dictionary,
        "not_curated_by_a_pathologist": concepts and concepts.uncurated,
        "templates": concepts.templates if concepts and concepts.templates else None,
        "seed": recipe.settings.seed,
        "version": stored.measured.versions["slidesage"],
    }
    return {name: value for name, value in settings.items() if value is not None}


def inputs_used(recipe: Recipe, present_table: InputFile | None) -> list[InputFile]:
    newer = present_table and recipe.table and present_table.sha256 != recipe.table.sha256
    encoders = {one.space.encoder: one.space.weights_sha256 for one in (recipe.predictor, recipe.concepts) if one}
    examples = recipe.concepts.examples.items() if recipe.concepts else ()
    return [
        *filter(None, [recipe.table]),
        *([replace(present_table, kind="other columns")] if present_table and newer else []),
        *(InputFile("weights", *entry) for entry in encoders.items()),
        *([InputFile("model", recipe.model.name, recipe.model.card.sha256)] if recipe.model else []),
        *(
            InputFile("slide" if recipe.predictor else "features", s.name, s.content or "")
            for s in recipe.roster.slides
        ),
        *(InputFile("example's pixels", name, image) for name, images in examples for image in images),
    ]


def reproduction_note(db: Session, analysis: Analysis, stored: Stored) -> str | None:
    """For a second run, whether it gave what the first did. None where their inputs have since parted."""
    repeat = stored.recipe.settings.repeat
    first = db.get(Analysis, repeat.of) if repeat else None
    if first is None or first is analysis or first.cohort_id != analysis.cohort_id or first.finished_at is None:
        return None
    theirs = stored_of(stored.site, first)
    if _inputs(theirs) != _inputs(stored):
        return None
    begun = f"This is '{first.name}' run again from its stored features, with nothing of its training reused."
    if _numbers(theirs.measured) == _numbers(stored.measured):
        return f"{begun} Every prediction and the whole profile are identical."
    gap = abs(theirs.measured.assessment.score - stored.measured.assessment.score).max()
    why = "Another device rounds differently, and another version may also take the bags in another order."
    return f"{begun} The predictions differ by up to {gap:.2g}. {why}"


def _inputs(stored: Stored) -> object:
    recipe = stored.recipe
    settings = recipe.settings.model_dump(exclude={"repeat"})
    return settings, recipe.roster.members, recipe.sites, recipe.concepts, stored.result.features


def _numbers(measured: Measured) -> object:
    return measured.assessment, measured.concepts
