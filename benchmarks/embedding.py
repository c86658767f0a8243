"""From a 40× JPEG slide to features, and supplying patches alone, against the loop that other tools use.

Both sides have the same slide, weights, patches and cores, and take turns. Times are by the clock, with the model
loaded. Where the processor has bfloat16, the features are timed again with AVX2 imposed on both sides.
With `--device cuda`, the GPU's features are also compared with the processor's exact ones.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks import plain_embedding
from benchmarks.bags import AVX2_ONLY
from benchmarks.scans import write_patchwork, write_scan
from slidesage.arrays import Floats
from slidesage.devices import choose_device, device_title, fast_precisions, has_bfloat16
from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.fidelity import choose_precision, sample_patches
from slidesage.encoders.folders import find_encoder
from slidesage.encoders.image_tower import ImageTower
from slidesage.encoders.precision import LEAST_COSINE, centred_cosines
from slidesage.encoders.towers import load_image_tower
from slidesage.encoders.weights import fetch
from slidesage.features.embedding import embed_slide
from slidesage.features.store import Origin, feature_space, read_features
from slidesage.slides.patches import PatchGrid, read_patches, reading_order
from slidesage.slides.reader import Slide
from slidesage_backend.settings import Settings

STORED_PX = 240
"""As Aperio's tiles are, so that they do not line up with the patches."""


def block_of(patches: int, side_px: int) -> PatchGrid:
    """As nearly a square as they make, row by row."""
    row, column = np.divmod(np.arange(patches), round(patches**0.5))
    return PatchGrid(side_px * np.stack([column, row], axis=1), side_px)


def supply(path: Path, grid: PatchGrid, side_px: int) -> None:
    for _ in read_patches(Slide(path), grid[reading_order(grid, side_px)], side_px):
        pass


def embed(path: Path, grid: PatchGrid, spec: EncoderSpec, tower: ImageTower) -> Floats:
    space, origin = feature_space(spec, "", spec.patch, tower.precision), Origin("", "", 0.25, 1, 1)
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "features.h5")
        embed_slide(Slide(path), grid, tower, space, origin, out=out, journal=Path(folder, "rows"))
        return read_features(out)


def at_our_defaults(tower: ImageTower, path: Path, grid: PatchGrid, side_px: int) -> ImageTower:
    sample = sample_patches([path], lambda one: (Slide(one), grid), side_px)
    return tower.at(choose_precision(tower, fast_precisions(tower.device), sample).precision)


def race(title: str, patches: int, plain: Callable[[], object], ours: Callable[[], object], target: float) -> None:
    """The better of two runs each."""

    def rate(work: Callable[[], object]) -> float:
        started = time.perf_counter()
        work()
        return patches / (time.perf_counter() - started)

    theirs, own = np.max([(rate(plain), rate(ours)) for _ in range(2)], axis=0)
    print(f"| {title} | {theirs:,.1f} | {own:,.1f} | {own / theirs:.2f}× | {target:g}× |", flush=True)


def time_supply(path: Path, patches: int) -> None:
    for mpp in (0.25, 0.2527):
        grid = block_of(patches, round(128 / mpp))
        both = (partial(side, path, grid, 256) for side in (plain_embedding.supply, supply))
        race(f"Supplying patches, {mpp} µm/px", patches, next(both), next(both), 5)


def time_features(path: Path, encoder: str, device: torch.device, patches: int) -> None:
    spec = find_encoder(encoder)
    folder, grid = fetch(spec, Settings().models_dir), block_of(patches, 2 * spec.patch.side_px)
    if device.type == "cpu":
        columns, rows = (grid.corners_px.max(axis=0) // grid.side_px + 1).tolist()
        path = write_patchwork(path.with_name("patchwork.svs"), rows, columns, grid.side_px, STORED_PX)
    exact = load_image_tower(spec, folder, device)
    is_plain_vit = spec.family == "transformers" and not (spec.reads_text or spec.joins_patch_mean)
    network = plain_embedding.class_token_of(folder, device) if is_plain_vit else exact.network
    tower, found = at_our_defaults(exact, path, grid, spec.patch.side_px), dict[str, Floats]()
    imposed = ", AVX2 imposed" if AVX2_ONLY.items() <= os.environ.items() else ""
    race(
        f"{spec.title} in {tower.precision} ({device_title(device)}{imposed})",
        patches,
        lambda: plain_embedding.embed(path, grid, spec, network, device),
        lambda: found.update(ours=embed(path, grid, spec, tower)),
        2 if device.type == "cuda" else 2.5 if has_bfloat16(device) else 1.2,
    )
    if device.type != "cpu":
        reference = embed(path, grid[np.arange(64)], spec, load_image_tower(spec, folder, torch.device("cpu")))
        lowest = centred_cosines(found["ours"][:64], reference).min()
        print(f"Lowest centred cosine to the processor's float32: {lowest:.4f} (target {LEAST_COSINE})")
        if not lowest >= LEAST_COSINE:
            sys.exit("The GPU's features are not the processor's.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="dinov2-small")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--patches", type=int, help="64 on a processor, and 12,000 on a GPU")
    parser.add_argument("--features-only", action="store_true")
    given = parser.parse_args()
    device = choose_device(given.device)
    with tempfile.TemporaryDirectory() as folder:
        path = write_scan(Path(folder, "scan.svs"), stored_px=STORED_PX)
        if not given.features_only:
            print("| Patches a second | Plain | Ours | Ratio | Target |\n|---|---|---|---|---|")
            time_supply(path, 1536)
        time_features(path, given.encoder, device, given.patches or (64 if device.type == "cpu" else 12_000))
    if device.type == "cpu" and has_bfloat16(device):
        again = [sys.executable, "-m", "benchmarks.embedding", *sys.argv[1:], "--features-only"]
        subprocess.run(again, env=os.environ | AVX2_ONLY, check=True)


if __name__ == "__main__":
    main()
