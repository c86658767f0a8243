"""The segmenter's Dice and counts on held-out slides: simulated ones, or the real PAS images of the test data.

python -m benchmarks.segmenter [--real DATA/kidney/pas_masks] [--steps N]
"""

import argparse
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from PIL import Image

from benchmarks.morphometry import write_large_biopsy
from slidesage.devices import choose_device
from slidesage.encoders.weights import fetch
from slidesage.outlines.fitting import fit_to_slide
from slidesage.outlines.placing import frame_of
from slidesage.outlines.reading import read_drawing
from slidesage.outlines.storage import load_outlines
from slidesage.segmentation.cards import BACKBONE, QUICK, Settings
from slidesage.segmentation.examples import Example, split_examples
from slidesage.segmentation.finding import find_outlines
from slidesage.segmentation.network import Segmenter
from slidesage.segmentation.training import train_segmenter
from slidesage.simulation.biopsies import MPP, simulate_biopsies
from slidesage.simulation.slide_files import write_slide
from slidesage.slides.reader import Slide

ASSUMED_MPP = {"2_0_capsule": 2.0, "1_1_pt": 1.0}
"""The images state no scale. At these, glomeruli are about 200 µm across and tubules about 55."""


def simulated(folder: Path) -> list[Example]:
    return [
        Example(name, Slide(folder / f"slides/{name}.tiff"), MPP, load_outlines(folder / f"outlines/{name}.geojson"))
        for name in simulate_biopsies(folder, patients=40)
    ]


def real(images: Path, folder: Path) -> list[Example]:
    """Each image has one class outlined, and is taken as complete for it."""
    examples, mpp = [], ASSUMED_MPP[images.name]
    for mask in sorted(images.glob("*_mask_*.png")):
        name, _, label = mask.stem.partition("_mask_")
        path = folder / f"{label}-{name}.tiff"
        write_slide(path, np.asarray(Image.open(images / f"{name}.png").convert("RGB")), mpp, (1,))
        slide, drawing = Slide(path), read_drawing(mask)
        outlines = fit_to_slide(drawing, dict.fromkeys(drawing.layers, label), frame_of(slide, mpp))
        whole = shapely.box(0, 0, slide.width_px, slide.height_px)
        examples.append(Example(name, slide, mpp, replace(outlines, complete=(whole,))))
    return examples


def trained(examples: list[Example], settings: Settings, backbone: Path) -> Segmenter:
    started = time.process_time()
    segmenter = train_segmenter(examples, backbone, settings, choose_device())
    card, seconds = segmenter.card, time.process_time() - started
    print(f"Trained on {len(card.trained_on)} slides in {seconds:.0f} s of processor. On {', '.join(card.held_out)}:")
    for label, result in card.scores.items():
        print(f"  {label}: Dice {result.dice or 0:.3f}, {result.found} found of {result.outlined}", flush=True)
    return segmenter


def hold_out_each(examples: list[Example], settings: Settings, backbone: Path) -> None:
    seeds = {split_examples(examples, seed)[1][0].name: seed for seed in range(100)}
    for _, seed in sorted(seeds.items()):
        trained(examples, settings.model_copy(update={"seed": seed}), backbone)


def apply_to_a_large_slide(segmenter: Segmenter, folder: Path) -> None:
    write_large_biopsy(folder / "large.tiff", folder / "large.geojson")
    slide, started = Slide(folder / "large.tiff"), time.process_time()
    found = find_outlines(segmenter, slide, MPP)
    area_mm2, seconds = slide.width_px * slide.height_px * (MPP / 1000) ** 2, time.process_time() - started
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{len(found.objects):,} structures found in {area_mm2:.0f} mm², in {seconds:.0f} s of processor")
    print(f"  {peak_mb:.0f} MB at most, training included")


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--real", type=Path)
    parser.add_argument("--steps", type=int, default=QUICK.steps)
    options = parser.parse_args()
    settings, backbone = QUICK.model_copy(update={"steps": options.steps}), fetch(BACKBONE, folder)
    if options.real:
        for images in ASSUMED_MPP:
            hold_out_each(real(options.real / images, folder), settings, backbone)
    else:
        apply_to_a_large_slide(trained(simulated(folder), settings, backbone), folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
