"""The questions that need other columns of the outcome table, and their answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from slidesage.errors import CohortError, SlideSageError
from slidesage.findings import Findings
from slidesage.outcomes.factors import Columns
from slidesage.scrutiny.added_value import AddedValue, added_value
from slidesage.scrutiny.subgroups import Subgroup, subgroups


@dataclass(frozen=True)
class Clinic:
    added_value: AddedValue | None
    subgroups_by: str | None
    subgroups: list[Subgroup]
    problems: list[str]
    """Why a question has no answer."""


def ask(findings: Findings, columns: Columns, covariates: Sequence[str], subgroups_by: str | None) -> Clinic:
    """The columns are the roster's."""
    endpoint, added, groups, problems = findings.endpoint, None, [], []
    try:
        if covariates:
            if endpoint is None:
                raise CohortError("Covariates need patients with a known outcome who are new to the model.")
            added = added_value(endpoint, [columns[name] for name in covariates])
    except SlideSageError as error:
        problems.append(str(error))
    try:
        if subgroups_by:
            names = [concept.name for concept in findings.dictionary]
            groups = subgroups(columns[subgroups_by], names, findings.dictionary_scores, findings.assessment, endpoint)
    except SlideSageError as error:
        problems.append(str(error))
    return Clinic(added, subgroups_by, groups, problems)
