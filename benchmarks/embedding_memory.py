"""Peak memory of embedding: as the slide grows, and beyond what the model itself takes. Each run is a process."""

import argparse
import multiprocessing
import resource
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.embedding import STORED_PX, at_our_defaults, block_of, embed
from benchmarks.scans import write_scan
from slidesage.encoders.catalogue import IMAGENET, Preprocessing
from slidesage.encoders.folders import find_encoder
from slidesage.encoders.image_tower import ImageTower
from slidesage.encoders.towers import load_image_tower
from slidesage.encoders.weights import fetch
from slidesage.features.embedding import embed_slide
from slidesage.features.store import FeatureSpace, Origin
from slidesage.slides.patches import PatchGrid
from slidesage.slides.reader import Slide
from slidesage_backend.settings import Settings

_CPU = torch.device("cpu")


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def as_the_slide_grows(path: Path, patches: int) -> str:
    """Through the real reader and lanes, with small patches and a network that costs nothing, so that it ends soon."""
    tower = ImageTower(lambda pixels: pixels.flatten(1)[:, :1024], Preprocessing(32, *IMAGENET), 1024, _CPU)
    tower.batch_size = 64
    grid = PatchGrid(block_of(patches, 136).corners_px, 32)
    space, origin = FeatureSpace("", "", "", 32, 0.25, False), Origin("", "", 0.25, 1, 1)
    out, journal = path.with_name("features.h5"), path.with_name(f"{patches}.rows")
    embed_slide(Slide(path), grid, tower, space, origin, out=out, journal=journal)
    return f"{patches:,} patches, 1,024 wide: {peak_mb():,.0f} MB (target: flat)"


def beyond_the_model(path: Path, encoder: str) -> str:
    spec = find_encoder(encoder)
    tower, side = load_image_tower(spec, fetch(spec, Settings().models_dir), _CPU), spec.patch.side_px
    tower(np.zeros((1, side, side, 3), np.uint8))
    own, grid = peak_mb(), block_of(200, 2 * side)
    embed(path, grid, spec, tower := at_our_defaults(tower, path, grid, side))
    return (
        f"{spec.title}: {own:,.0f} MB for one patch, and {peak_mb() - own:,.0f} MB more for a slide in "
        f"{tower.precision} (target: under 1,000 MB more)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="dinov2-small")
    encoder = parser.parse_args().encoder
    with tempfile.TemporaryDirectory() as folder:
        path = write_scan(Path(folder, "scan.svs"), stored_px=STORED_PX)
        runs: list[Callable[[], str]] = [partial(as_the_slide_grows, path, patches) for patches in (2_000, 200_000)]
        runs.append(partial(beyond_the_model, path, encoder))
        for run in runs:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                print(process.submit(run).result(), flush=True)


if __name__ == "__main__":
    main()
