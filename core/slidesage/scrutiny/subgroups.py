"""The profile, and the model's performance, within groups of patients."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats
from slidesage.assessment import Assessment
from slidesage.concepts.profile import Association, concept_profile
from slidesage.errors import CohortError
from slidesage.outcomes.endpoint import Endpoint
from slidesage.outcomes.factors import Grouping, Measure, halves
from slidesage.resampling import percentiles_within

FEWEST_IN_A_SUBGROUP = 20
_MOST_SUBGROUPS = 12


@dataclass(frozen=True)
class Subgroup:
    name: str
    patients: int
    concordance: float | None
    profile: list[Association]


def subgroups(
    factor: Grouping | Measure, names: Sequence[str], scores: Floats, assessment: Assessment, endpoint: Endpoint | None
) -> list[Subgroup]:
    """A measure is cut at its median. A fold holds too few of one subgroup, so percentiles within folds are pooled."""
    groups = halves(factor) if isinstance(factor, Measure) else factor
    sizes = np.bincount(groups.index[groups.known], minlength=len(groups.levels))
    levels = sorted(level for level in np.argsort(-sizes)[:_MOST_SUBGROUPS] if sizes[level] >= FEWEST_IN_A_SUBGROUP)
    if not levels:
        raise CohortError(f"No value of '{factor.name}' has {FEWEST_IN_A_SUBGROUP} patients. Choose another column.")
    ranked = percentiles_within(np.array(assessment.fold), scores) if names else scores
    found = []
    for level in levels:
        members = groups.index == level
        prediction, tested = np.array(assessment.percentile)[members], endpoint and endpoint[members[endpoint.patients]]
        profile = concept_profile(names, ranked[members], prediction, np.zeros(len(prediction), int))
        concordance = tested.concordance_within(np.zeros(len(tested), int)) if tested else None
        found.append(Subgroup(groups.levels[level], len(prediction), concordance, profile))
    return found
