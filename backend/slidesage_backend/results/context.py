"""What else is known of an analysis's patients, from the outcome table as it is now and from their slides."""

from dataclasses import dataclass, field

import numpy as np
from pydantic import ConfigDict
from sqlalchemy.orm import Session

from slidesage.findings import InputFile
from slidesage.outcomes.factors import (
    SCANNER,
    Fields,
    Grouping,
    Measure,
    grouping,
    other_columns,
    site_column,
    with_site,
)
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.slides.scale import magnification_at
from slidesage_backend.analyses.recipe import Recipe
from slidesage_backend.analyses.sources import Scan
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.outcomes.service import mapping_of, outcomes_of, table_file
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.schema import Input, Name


class Questions(Input):
    """Columns of the outcome table."""

    model_config = ConfigDict(frozen=True)

    covariates: tuple[Name, ...] = ()
    subgroups: Name | None = None
    site: Name | None = None
    """Null for one whose name says so, or the site in TCGA barcodes."""


@dataclass(frozen=True)
class Context:
    """Two are equal where they are of the same table, read in the same way, with the same questions."""

    questions: Questions
    table: InputFile | None
    mapping: ColumnMapping | None
    site: str | None
    patients: list[Fields] = field(compare=False)
    """The roster's, less the columns of the id and the outcome."""

    @property
    def columns(self) -> list[str]:
        return _columns(self.patients)


def context_of(db: Session, analysis: Analysis, recipe: Recipe) -> Context:
    fields: dict[str, Fields] = {}
    table = mapping = None
    if analysis.outcome_set_id:
        outcome_set = db.get_one(OutcomeSet, analysis.outcome_set_id)
        table, mapping = table_file(db, outcome_set), mapping_of(outcome_set)
        fields = {outcome.patient: other_columns(outcome, mapping) for outcome in outcomes_of(db, outcome_set)}
    patients = [fields.get(member.patient) or with_site(member.patient, {}) for member in recipe.roster.members]
    questions, columns = Questions.model_validate(analysis.questions), _columns(patients)
    named = (name for name in (questions.site, recipe.settings.sites_apart) if name in columns)
    return Context(questions, table, mapping, next(named, site_column(columns)), patients)


def possible_shortcuts(context: Context, recipe: Recipe) -> list[Grouping | Measure]:
    """A column called `scanner` is trusted over the files, which often do not say."""
    sources = [[recipe.sources[slide.id] for slide in member.slides] for member in recipe.roster.members]
    scanner = next((name for name in context.columns if name.casefold() == SCANNER), None)
    factors: list[Grouping | Measure] = [
        grouping(name, [fields.get(name, "") for fields in context.patients])
        for name in dict.fromkeys(filter(None, [context.site, scanner]))
    ]
    if scanner is None:
        stated = [{_scanner(source.scan) for source in own if source.scan} for own in sources]
        factors.append(grouping("Scanner", [" and ".join(sorted(own)) for own in stated]))
    if recipe.predictor:
        areas = [sum(source.scan.tissue_mm2 for source in own if source.scan) for own in sources]
        return [*factors, Measure("Tissue area (mm²)", np.array(areas))]
    return [
        *factors,
        Measure("Number of patches", np.array([sum(s.patches or 0 for s in own) for own in sources], float)),
    ]


def _scanner(scan: Scan) -> str:
    return f"{scan.scanner or 'unknown'} at {round(magnification_at(scan.mpp), -1) or 5:g}×"


def _columns(patients: list[Fields]) -> list[str]:
    return list(dict.fromkeys(column for fields in patients for column in fields))
