"""Concept scores of a slide's patches, set against the cohort's tissue.

Cosines to different concepts cannot be compared as they are: each concept has an offset and a spread of its own.
"""

from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Floats, Integers

_PERCENTILES = np.linspace(0, 1, 101)


@dataclass(frozen=True)
class Usual:
    """How the cohort's tissue scores on each concept."""

    mean: Floats
    spread: Floats
    percentiles: Floats
    """[101, concepts]."""

    @classmethod
    def of(cls, sample: Floats) -> "Usual":
        """From the scores [patches, concepts] of a sample of it."""
        ranks = np.rint(_PERCENTILES * (len(sample) - 1)).astype(int)
        return cls(sample.mean(axis=0), np.maximum(sample.std(axis=0), 1e-6), np.sort(sample.T)[:, ranks].T)

    def standardised(self, scores: Floats) -> Floats:
        return (scores - self.mean) / self.spread

    def share_below(self, score: float, concept: int) -> float:
        """Of the cohort's tissue."""
        return float(np.interp(score, self.percentiles[:, concept], _PERCENTILES))


def leading(standardised: Floats) -> tuple[Integers, Floats]:
    """Each patch's most unusual concept, and by how many standard deviations."""
    return standardised.argmax(axis=1), standardised.max(axis=1)


def attended_excess(scores: Floats, attention: Floats, usual: float) -> Floats:
    """a_i (s_i − s̄): each patch's part in how far the patient's score S = Σ a_i s_i lies from the usual s̄.

    The plain product a_i s_i would mostly repeat the attention, since cosines differ little beside their offset.
    """
    return attention * (scores - usual)
