"""How the prediction goes with what is not disease: the site, the scanner, the amount of tissue."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from slidesage.arrays import Floats
from slidesage.multiplicity import holm, is_significant
from slidesage.outcomes.endpoint import Endpoint
from slidesage.outcomes.factors import Grouping, Measure
from slidesage.resampling import FEWEST_PATIENTS, percentiles

_NOTABLE_SHARE = 0.05
"""In a thousand patients, far less than this is significant."""


@dataclass(frozen=True)
class Shortcut:
    factor: Grouping | Measure
    share: float
    """Of the variance of the prediction's ranks, less what chance would give."""
    p: float
    """Holm's, over the factors."""
    concordance_within: float | None
    """The C-index or AUROC among patients of the same group."""

    @property
    def flagged(self) -> bool:
        return is_significant(self.p) and self.share >= _NOTABLE_SHARE


def shortcuts(factors: Sequence[Grouping | Measure], percentile: Floats, endpoint: Endpoint | None) -> list[Shortcut]:
    """For those factors that vary. The test is Kruskal and Wallis's or, for a measure, Spearman's."""
    found = [shortcut for factor in factors if (shortcut := _shortcut(factor, percentile, endpoint))]
    return [replace(one, p=p or 0) for one, p in zip(found, holm([one.p for one in found]), strict=True)]


def _shortcut(factor: Grouping | Measure, percentile: Floats, endpoint: Endpoint | None) -> Shortcut | None:
    within, patients = None, int(factor.known.sum())
    if isinstance(factor, Measure):
        design = percentiles(factor.values[factor.known])[:, None]
    else:
        factor = factor.without_rare()
        design = np.eye(len(factor.levels))[factor.index[factor.known]]
        if endpoint:
            tested = endpoint[factor.known[endpoint.patients]]
            within = tested.concordance_within(factor.index[tested.patients])
    if patients < FEWEST_PATIENTS or not np.ptp(ranks := percentiles(percentile[factor.known]) - 0.5):
        return None
    weights, _, freedom, _ = np.linalg.lstsq(design := design - design.mean(axis=0), ranks, rcond=1e-9)
    if not np.ptp(design) or freedom >= patients - 1:
        return None
    share = float(ranks @ design @ weights / (ranks @ ranks))
    beyond_chance = 1 - (1 - share) * (patients - 1) / (patients - 1 - freedom)
    p = float(scipy.special.chdtrc(freedom, (patients - 1) * share))
    return Shortcut(factor, max(0, float(beyond_chance)), p, within)
