"""What each fast precision does to the features of real tiles, and to the C-index of a cohort that is built from them.

The cohort is the same throughout. Seed noise is the standard deviation of its C-index over the seeds of training.
It needs SLIDESAGE_TEST_DATA.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import torch

from benchmarks.scans import DATA
from slidesage.arrays import Floats
from slidesage.concepts.examples import find_examples, read_example
from slidesage.encoders.folders import find_encoder
from slidesage.encoders.precision import EXACT, LEAST_COSINE, centred_cosines
from slidesage.encoders.towers import load_image_tower
from slidesage.encoders.weights import fetch
from slidesage.mil.predictions import predict_by_fold
from slidesage.mil.protocol import QUICK, assign_folds
from slidesage.mil.sweep import sweep
from slidesage.outcomes.concordance import survival_performance
from slidesage.simulation.planted import plant
from slidesage.slides.reader import resized
from slidesage_backend.settings import Settings

_KINDS = "debris", "lymphocytes", "mucosa", "stroma", "tumour"


def c_index(vectors: Floats, seed: int) -> float:
    """`vectors` are [kinds, tiles, dimensions]."""
    random = np.random.default_rng(0)
    planted = plant(200, 64, len(_KINDS), 0, 1, random)
    bags = list(vectors[planted.kinds, random.integers(vectors.shape[1], size=planted.kinds.shape)])
    fold = assign_folds(planted.survival, seed)
    models = sweep(bags, planted.survival, fold, QUICK, seed=seed).models
    risk = predict_by_fold([model.predict for model in models], fold, bags).outputs[:, 0]
    performance = survival_performance(planted.survival, risk, fold)
    assert performance
    return performance.mean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="dinov2-small")
    parser.add_argument("--tiles", type=int, default=48, help="of each of five kinds, at most 199")
    parser.add_argument("--seeds", type=int, default=4)
    given = parser.parse_args()
    if not DATA:
        sys.exit("Set SLIDESAGE_TEST_DATA to the folder of real test data.")
    spec, files = find_encoder(given.encoder), find_examples(Path(DATA, "tiles"))
    tower, side = load_image_tower(spec, fetch(spec, Settings().models_dir), torch.device("cpu")), spec.patch.side_px
    paths = [files[kind][n * len(files[kind]) // given.tiles] for kind in _KINDS for n in range(given.tiles)]
    patches = [resized(read_example(path, path.name), side, side) for path in paths]
    batches = [patches[start : start + tower.batch_size] for start in range(0, len(patches), tower.batch_size)]

    def measure(features: Floats) -> Floats:
        return np.array([c_index(features.reshape(len(_KINDS), given.tiles, -1), seed) for seed in range(given.seeds)])

    exact = np.concatenate(list(tower.stream(batches)))
    usual = measure(exact)
    print(f"{spec.title} in {EXACT}: C-index {usual.mean():.4f}, and seed noise {usual.std(ddof=1):.4f}", flush=True)
    for precision in ("bfloat16", "int8"):
        fast = np.concatenate(list(tower.at(precision).stream(batches)))
        if np.array_equal(fast, exact):
            print(f"{precision} does not apply to it")
            continue
        change = measure(fast) - usual
        print(
            f"{precision}: lowest centred cosine {centred_cosines(fast, exact).min():.4f} (target {LEAST_COSINE}); "
            f"the C-index changes by {change.mean():+.4f}, and at most {abs(change).max():.4f} (target: the noise)",
            flush=True,
        )


if __name__ == "__main__":
    main()
