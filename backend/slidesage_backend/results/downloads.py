"""An analysis as files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from slidesage.figures import exports
from slidesage.figures.report import report_html
from slidesage.figures.spreadsheets import Rows, as_csv, as_workbook
from slidesage.mil.cards import Development, TrainingSet, as_zip, read_card
from slidesage_backend.errors import ConflictError
from slidesage_backend.results.service import Results

Downloads = dict[str, Callable[[], bytes]]
"""How to make each file, by its name."""


def downloads(results: Results) -> Downloads:
    findings, clinic = results.findings, results.clinic
    return {
        "report.html": lambda: report_html(findings, clinic, results.stored.jpeg_if_readable).encode(),
        "summary.json": lambda: exports.summary_json(findings, clinic).encode(),
        **({"model.zip": partial(model_zip, results)} if results.stored.result.trained else {}),
        **table_downloads(exports.tables(findings, clinic)),
    }


def table_downloads(tables: dict[str, Rows]) -> Downloads:
    each: Downloads = {f"{name}.csv": partial(as_csv, rows) for name, rows in tables.items()}
    return {"tables.xlsx": partial(as_workbook, tables), **each}


def model_zip(results: Results) -> bytes:
    """The five folds' weights, and a card with what it takes to apply them rightly elsewhere."""
    stored, findings, found = results.stored, results.findings, results.findings.assessment
    if stored.result.trained is None:
        raise ConflictError("This analysis applied a frozen model, and trained none.")
    folder, recipe, members = stored.site.artifact(stored.result.trained), stored.recipe, findings.roster.members
    card, fold = read_card(folder), np.array(found.fold)
    folds = [replace(r, held_out_scores=sorted(found.score[fold == n].tolist())) for n, r in enumerate(card.folds)]
    contents = (content for slide in recipe.roster.slides for content in recipe.sources[slide.id].contents)
    development = Development(
        findings.cohort,
        len(members),
        found.performance,
        found.explained_class,
        recipe.concepts.space.encoder if recipe.concepts else None,
        [concept.association for concept in findings.dictionary],
    )
    trained_on = TrainingSet.of((member.patient for member in members), contents)
    card = replace(card, space=recipe.space, folds=folds, time_unit=recipe.time_unit)
    limited_to = stored.result.kept.limited_to if stored.result.kept else None
    return as_zip(replace(card, trained_on=trained_on, limited_to=limited_to, development=development), folder)
