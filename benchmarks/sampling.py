"""What sampling patches while training gains in time, and costs in test C-index.

TCGA-KIRC's bags are too small for a sample of 2,048, so there it is 8, a fifth of the usual bag, as 2,048 is of 10,000.
`--planted` makes bags of 10,000 real regions, whose hazard follows their shares of two of five k-means clusters.
"""

import argparse
from functools import partial

import numpy as np
from scipy.cluster.vq import kmeans2

from benchmarks.bags import kirc, random_survival, test_data, timed
from slidesage.arrays import Floats
from slidesage.mil.predictions import predict_by_fold
from slidesage.mil.protocol import FOLDS, QUICK, assign_folds
from slidesage.mil.sweep import sweep, training_of
from slidesage.outcomes.concordance import c_index
from slidesage.outcomes.survival import Survival
from slidesage.simulation.planted import plant

SAMPLE, PATCHES, KINDS = 2048, 10_000, 5


def speed() -> None:
    bags, seconds = list(np.random.default_rng(0).standard_normal((10, PATCHES, 512), np.float32)), []
    for sample in (None, SAMPLE):
        with training_of(bags, random_survival(10), np.arange(10) % FOLDS, patches_per_step=sample) as training:
            seconds.append(timed(training.run_epoch)[1])
    print(f"An epoch of nine settings on 10,000 × 512 bags, with validation: {seconds[0] / seconds[1]:.1f}× as fast")


def compare(title: str, bags: list[Floats], survival: Survival, sample: int, seed: int) -> None:
    """With one setting."""
    fold, said = assign_folds(survival, seed), []
    for patches in (None, sample):
        swept, seconds = timed(partial(sweep, bags, survival, fold, QUICK, seed=seed, patches_per_step=patches))
        score = predict_by_fold([model.predict for model in swept.models], fold, bags).outputs[:, 0]
        c = np.mean([c_index(survival[fold == number], score[fold == number]) for number in range(FOLDS)])
        said.append(f"{c:.3f} in {seconds:.0f} s with {patches or 'all'}")
    print(f"{title}, seed {seed}: C-index {', '.join(said)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--planted", type=int, metavar="PATIENTS", help="such as 100, which takes minutes a seed")
    options = parser.parse_args()
    bags, survival = kirc(test_data())
    if not options.planted:
        speed()
        for seed in range(options.seeds):
            compare("TCGA-KIRC", bags, survival, 8, seed)
        return
    regions = np.concatenate(bags)
    kind = kmeans2(regions, KINDS, minit="++", rng=0)[1]
    by_kind, sizes = regions[np.argsort(kind)], np.bincount(kind)
    for seed in range(options.seeds):
        random = np.random.default_rng(seed)
        planted = plant(options.planted, PATCHES, KINDS, 0, 1, random)
        rows = (np.cumsum(sizes) - sizes)[planted.kinds] + random.integers(sizes[planted.kinds])
        compare("Planted", list(by_kind[rows]), planted.survival, SAMPLE, seed)


if __name__ == "__main__":
    main()
