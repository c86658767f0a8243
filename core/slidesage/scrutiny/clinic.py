"""The questions that need other columns of the outcome table, and their answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.errors import CohortError, SlideSageError
from slidesage.findings import Findings
from slidesage.outcomes.factors import Fields, cells_of, factor
from slidesage.scrutiny.added_value import AddedValue, added_value
from slidesage.scrutiny.subgroups import Subgroup, subgroups


@dataclass(frozen=True)
class Clinic:
    added_value: AddedValue | None
    subgroups_by: str | None
    subgroups: list[Subgroup]
    problems: list[str]
    """Why a question has no answer."""


def ask(findings: Findings, patients: Sequence[Fields], covariates: Sequence[str], subgroups_by: str | None) -> Clinic:
    """`patients` are the roster's."""
    endpoint, added, groups, problems = findings.endpoint, None, [], []
    try:
        if covariates:
            if endpoint is None:
                raise CohortError("Covariates need patients with a known outcome who are new to the model.")
            added = added_value(endpoint, [factor(name, cells_of(name, patients)) for name in covariates])
    except SlideSageError as error:
        problems.append(str(error))
    try:
        if subgroups_by:
            names, scores = [c.name for c in findings.dictionary], [c.scores for c in findings.dictionary]
            by = factor(subgroups_by, cells_of(subgroups_by, patients))
            groups = subgroups(
                by, names, np.reshape(scores, (len(names), len(patients))).T, findings.assessment, endpoint
            )
    except SlideSageError as error:
        problems.append(str(error))
    return Clinic(added, subgroups_by, groups, problems)
