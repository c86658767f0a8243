"""The profile's bootstrap and permutation, 25 concepts and 1,000 patients, against a loop over scipy's spearmanr.

The loop makes 50 of the 5,000 draws of each kind, and its time is multiplied by 100.
"""

import numpy as np
from scipy.stats import spearmanr

from benchmarks.bags import timed
from slidesage.arrays import Floats, Integers
from slidesage.concepts.profile import concept_profile
from slidesage.resampling import RESAMPLES, members_by_fold

PATIENTS, CONCEPTS, DRAWS = 1000, 25, 50


def plain(scores: Floats, prediction: Floats, fold: Integers) -> tuple[Floats, Floats]:
    """Each concept's r, and its values in each resample and permutation."""
    random, folds = np.random.default_rng(0), members_by_fold(fold)

    def r(of_scores: list[Integers], of_prediction: list[Integers]) -> Floats:
        pairs = list(zip(of_scores, of_prediction, strict=True))
        return np.array([np.mean([spearmanr(one[a], prediction[b]).statistic for a, b in pairs]) for one in scores.T])

    draws = []
    for _ in range(DRAWS):
        drawn = [random.choice(members, len(members)) for members in folds]
        draws.append([r(drawn, drawn), r(folds, [random.permutation(members) for members in folds])])
    return r(folds, folds), np.array(draws)


def main() -> None:
    random, fold = np.random.default_rng(0), np.arange(PATIENTS) % 5
    prediction = random.normal(size=PATIENTS)
    scores = random.normal(size=(PATIENTS, CONCEPTS)) + prediction[:, None] * np.linspace(-1, 1, CONCEPTS)
    profile, our_s = timed(lambda: concept_profile([*map(str, range(CONCEPTS))], scores, prediction, fold))
    (r, draws), plain_s = timed(lambda: plain(scores, prediction, fold))
    plain_s *= RESAMPLES / (DRAWS + 0.5)
    ours, low, high = np.array([(one.r, one.ci_low, one.ci_high) for one in profile], float).T
    inside = ((low <= draws[:, 0]) & (draws[:, 0] <= high)).mean()
    print(f"{our_s:.2f} s against {plain_s:.0f} s: {plain_s / our_s:.0f}× (target 200×)")
    print(
        f"r differs by at most {abs(ours - r).max():.0e}, and {inside:.1%} of the loop's resamples are in our intervals"
    )


if __name__ == "__main__":
    main()
