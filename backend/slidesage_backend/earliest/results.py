"""Their features and models, under today's keys. A worker then explains the same models again, in today's form."""

import json
import shutil
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from slidesage.arrays import Floats
from slidesage.features.store import read_features
from slidesage.files import content_hash
from slidesage.mil.cards import CARD_FILE, OURS, FoldRecord, Meaning, ModelCard, card_json, fold_file
from slidesage.mil.protocol import split
from slidesage_backend.analyses.plan import make_plan
from slidesage_backend.analyses.recipe import Recipe, bags_of
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.files import FEATURES, TEST_FOLDS
from slidesage_backend.artifacts.steps import Step
from slidesage_backend.artifacts.tables import Artifact, ArtifactInput
from slidesage_backend.database import Json
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.service import rejections
from slidesage_backend.jobs.tables import Job
from slidesage_backend.outcomes.service import table_path
from slidesage_backend.outcomes.tables import OutcomeTable
from slidesage_backend.site import Site
from slidesage_backend.slides.tables import Slide

_SEGMENTER = "colour-1"


def carry_over(db: Session, site: Site) -> None:
    """An analysis whose result is in none of the known forms is run again."""
    for table in db.scalars(select(OutcomeTable).filter_by(sha256="")):
        table.sha256 = content_hash([table_path(site, table)])
    for survey in filter(None, (slide.check_result for slide in db.scalars(select(Slide)))):
        survey.summary = {"segmenter": _SEGMENTER} | survey.summary
    db.execute(delete(Job).where(Job.state != "done", Job.queue == "heavy"))
    for analysis in db.scalars(select(Analysis)).all():
        old = analysis.result
        analysis.recipe = analysis.result = analysis.finished_at = analysis.waits_for = None
        if old:
            analysis.state, analysis.error = "running", None
        if old and "model" in old:
            analysis.recipe = _adopt(db, site, analysis, old).model_dump(mode="json")


def _adopt(db: Session, site: Site, analysis: Analysis, old: Json) -> Recipe:
    dimensions = read_features(site.artifact(next(iter(old["features"].values()))) / FEATURES).shape[1]
    plan = make_plan(recipe := _recipe(analysis, old, dimensions), rejections(db))
    for source, step in plan.embedding:
        _copy(db, site, old["features"][source], step)
    _copy(db, site, old["model"], trained := plan.predicting[0])
    model = db.get_one(Artifact, trained.key)
    model.summary = vars(recipe.grid[0]) | model.summary

    bags = bags_of(recipe.roster, old["features"])
    patches = (np.concatenate([read_features(site.artifact(key) / FEATURES) for key in bag]) for bag in bags)
    _write_card(site.artifact(trained.key), np.stack([bag.mean(axis=0) for bag in patches]))
    return recipe


def _write_card(folder: Path, means: Floats) -> None:
    """`means` has each patient's mean patch, from which contributions are measured."""
    folds = []
    for number, fold in enumerate(json.loads((folder / "folds.json").read_text())):
        weights, trained_on = load_file(folder / fold_file(number)), split(np.load(folder / TEST_FOLDS), number).train
        reference = weights["head.weight"] @ means[trained_on].mean(axis=0) + weights["head.bias"]
        folds.append(FoldRecord(**fold, reference_logits=reference.tolist()))
    card = ModelCard(OURS, max(len(f.reference_logits) for f in folds), means.shape[1], Meaning("hazards"), folds=folds)
    (folder / CARD_FILE).write_bytes(card_json(card))


def _recipe(analysis: Analysis, result: Json, dimensions: int) -> Recipe:
    """The old one was flat, so each of today's parts takes its own fields from it."""
    old, since = result["recipe"], {"segmenter": _SEGMENTER, "scanner": None}
    members = [{**member, "observed": member} for member in old["roster"]["members"]]
    scans = {id_: old["sources"][id_] | since | {"id": id_} for id_ in result["features"]}
    concepts = old | {"dimensions": dimensions, "needs_projection": False, "dictionary": None, "uncurated": None}
    concepts["templates"] = old["templates"] if old["terms"] else []
    chosen = {name: old[name] for name in ("encoder", "one_slide_each", "seed")} | {"quick": len(old["settings"]) == 1}
    return Recipe.model_validate(
        old
        | dict.fromkeys(("table", "scorer", "model"))
        | {
            "settings": analysis.stored_settings | chosen,
            "roster": old["roster"] | {"members": members},
            "sources": {id_: {"name": s["name"], "scan": s, "contents": [s["sha256"]]} for id_, s in scans.items()},
            "predictor": old | {"sample": None},
            "concepts": concepts if old["terms"] or old["examples"] else None,
            "sites": {},
            "classes": [],
            "notes": [],
        }
    )


def _copy(db: Session, site: Site, old_key: str, step: Step) -> None:
    """The old folder stands until the upgrade is committed."""
    if db.get(Artifact, step.key) is None:
        old = db.get_one(Artifact, old_key)
        shutil.copytree(site.artifact(old_key), site.artifact(step.key), dirs_exist_ok=True)
        jobs.request(db, step).state = "done"
        db.add(Artifact(key=step.key, kind=step.kind, summary=old.summary, seconds=old.seconds))
        db.flush()
        db.add_all(ArtifactInput(artifact_key=step.key, input_key=key) for key in set(step.inputs))
        db.execute(delete(Job).filter_by(key=old_key))
        db.execute(delete(ArtifactInput).filter_by(artifact_key=old_key))  # Nothing cascades during an upgrade.
        db.delete(old)
