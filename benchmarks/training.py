"""The nine-setting, five-fold sweep against a loop of one model and one bag at a time.

Both train all 45 models for one epoch, validation included, from the same start and in the same order, and their
weights are compared. `--whole` instead trains on TCGA-KIRC until every model stops, and gives the test C-index.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable

import numpy as np
import torch

from benchmarks.bags import AVX2_ONLY, kirc, random_survival, test_data, timed
from benchmarks.plain_training import plain_sweep
from slidesage.arrays import Floats, Integers
from slidesage.devices import choose_device, device_title, threads_for
from slidesage.mil.abmil import Abmil, prognostic_score
from slidesage.mil.layout import Weights
from slidesage.mil.objectives import fit_objective
from slidesage.mil.protocol import FOLDS, GRID, assign_folds, split
from slidesage.mil.sweep import sweep, training_of
from slidesage.mil.trainees import Best, starting_model
from slidesage.outcomes.concordance import c_index
from slidesage.outcomes.survival import Survival

LARGE_BAG = 4000, 512
LEAST_AGREEMENT = 0.99


def scores(weights: Weights, bags: list[Floats], patients: Integers) -> Floats:
    """By the plain model, in float32 on the processor."""
    hidden, dimensions = weights["V.weight"].shape
    model = Abmil(dimensions, hidden, len(weights["head.bias"])).requires_grad_(False)
    model.load_state_dict(weights)
    return np.array([float(prognostic_score(model(torch.from_numpy(bags[one]))[0])) for one in patients])


def agreement(one: list[list[Best]], other: list[list[Best]], start: list[list[Weights]]) -> float:
    """The lowest cosine between the ways that twin models' weights have moved, over all models and layers."""
    return min(
        float(torch.cosine_similarity((a.weights[name] - was).flatten(), (b.weights[name] - was).flatten(), 0, 0))
        for folds in zip(one, other, start, strict=True)
        for a, b, model in zip(*folds, strict=True)
        for name, was in model.items()
    )


def one_epoch(title: str, bags: list[Floats], survival: Survival, fold: Integers, device: torch.device) -> None:
    def ours(on: torch.device = device, precision: torch.dtype | None = None) -> tuple[list[list[Best]], torch.dtype]:
        with training_of(bags, survival, fold, device=on, precision=precision) as training:
            training.run_epoch()
        return [one.bests for one in training.folds], training.precision

    def plain() -> list[list[Best]]:
        with threads_for(bags[0].size * GRID[-1].hidden):
            return plain_sweep(bags, survival, fold, GRID, epochs=1, device=device)

    torch.optim.Adam([torch.zeros(1)])  # The first one loads much of torch, which is no part of training.
    if device.type == "cuda":
        ours(), plain()
    (theirs, plain_s), ((found, precision), our_s) = timed(plain), timed(ours)
    objectives = [fit_objective(survival, split(fold, number).train) for number in range(FOLDS)]
    start = [[starting_model(s, bags[0].shape[1], o, n).state_dict() for s in GRID] for n, o in enumerate(objectives)]
    agreements = {"the loop": agreement(found, theirs, start)}
    if device.type == "cuda":
        agreements["the processor"] = agreement(found, ours(torch.device("cpu"), torch.float32)[0], start)
    large = 10 if device.type == "cuda" else 2 if precision == torch.bfloat16 else 1.15
    print(
        f"{title}, {device_title(device)}, {precision}: {our_s:.2f} s against {plain_s:.2f} s, "
        f"{plain_s / our_s:.2f}× (target {large if bags[0].shape == LARGE_BAG else 3}×); weights move with a cosine of",
        *(f"at least {value:.4f} to those of {name}" for name, value in agreements.items()),
        flush=True,
    )
    if not min(agreements.values()) >= LEAST_AGREEMENT:
        raise SystemExit("The models differ.")


def whole(seeds: int, device: torch.device, with_plain: bool) -> None:
    bags, survival = kirc(test_data())

    def report(name: str, train: Callable[[Integers, int], list[Weights]], seed: int) -> None:
        fold = assign_folds(survival, seed)
        models, seconds = timed(lambda: train(fold, seed))
        tested = [np.flatnonzero(fold == number) for number in range(FOLDS)]
        c = np.mean([c_index(survival[own], scores(one, bags, own)) for one, own in zip(models, tested, strict=True)])
        print(f"Seed {seed}, {name}: C-index {c:.4f} in {seconds:.0f} s", flush=True)

    def ours(fold: Integers, seed: int) -> list[Weights]:
        return [model.weights for model in sweep(bags, survival, fold, seed=seed, device=device).models]

    def plain(fold: Integers, seed: int) -> list[Weights]:
        with threads_for(0):
            bests = plain_sweep(bags, survival, fold, GRID, seed, device=device)
        chosen = np.mean([[best.merit for best in own] for own in bests], axis=0).argmax()
        return [own[chosen].weights for own in bests]

    for seed in range(seeds):
        report("SlideSage", ours, seed)
        if with_plain:
            report("the loop", plain, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", choices=["small", "large", "avx2"])
    parser.add_argument("--patients", type=int, help="with large bags: 10, or 100 on a GPU. Each makes 27 steps")
    parser.add_argument("--whole", type=int, metavar="SEEDS")
    parser.add_argument("--without-loop", action="store_true", help="with --whole")
    options = parser.parse_args()
    device = choose_device(options.device)
    if options.whole:
        return whole(options.whole, device, not options.without_loop)
    if options.only in (None, "small"):
        bags, survival = kirc(test_data())
        one_epoch("TCGA-KIRC", bags, survival, assign_folds(survival, 0), device)
    patients = options.patients or (100 if device.type == "cuda" else 10)
    if options.only in (None, "large"):
        random = np.random.default_rng(0)
        centres = random.standard_normal((patients, LARGE_BAG[1]), np.float32)
        bags = [centre + random.standard_normal(LARGE_BAG, np.float32) for centre in centres]
        title = f"4,000 × 512 bags, {torch.backends.cpu.get_cpu_capability() if device.type == 'cpu' else 'GPU'}"
        one_epoch(title, bags, random_survival(patients), np.arange(patients) % FOLDS, device)
    if options.only in (None, "avx2") and device.type == "cpu":
        again = [sys.executable, "-m", "benchmarks.training", "--only", "large", "--patients", str(patients)]
        subprocess.run(again, env=os.environ | AVX2_ONLY, check=True)
    return None


if __name__ == "__main__":
    main()
