"""Measurement: its memory for 20,000 structures, its speed beside a plain scikit-image loop, and 20× beside 40×.

python -m benchmarks.morphometry
"""

import math
import resource
import tempfile
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import shapely
import tifffile
from skimage import draw

from benchmarks.morphometry_plain import plain_compartments, plain_features
from slidesage.arrays import Floats, Pixels
from slidesage.figures.spreadsheets import as_csv
from slidesage.morphometry.definitions import STANDARD
from slidesage.morphometry.measuring import measure_slide
from slidesage.morphometry.objects import object_rows
from slidesage.outlines.classes import suggest_mapping
from slidesage.outlines.fitting import fit_to_slide
from slidesage.outlines.placing import frame_of
from slidesage.outlines.reading import read_drawing
from slidesage.outlines.shapes import Outline, Outlines
from slidesage.outlines.storage import save_outlines
from slidesage.simulation.biopsies import MPP
from slidesage.simulation.cortex import Traits, draw_cortex
from slidesage.slides.reader import Box, Slide, resized

OBJECTS = 20_000
COMPARED = 1_000
_TILE_PX = 256
_FINE_MPP = 0.125


def write_large_biopsy(slide: Path, outlines: Path) -> None:
    """One field repeated, and written a tile at a time so that making it takes no memory."""
    pixels, field = draw_cortex(Traits(), np.random.default_rng(0))
    side, repeats = len(pixels), math.ceil(math.sqrt(OBJECTS / len(field.objects)))
    corners = np.arange(0, repeats * side, _TILE_PX) % side
    tiles = (pixels[y : y + _TILE_PX, x : x + _TILE_PX] for y, x in product(corners, corners))
    shape = (repeats * side, repeats * side, 3)
    tifffile.imwrite(slide, tiles, shape=shape, dtype=np.uint8, tile=(_TILE_PX, _TILE_PX), compression="jpeg")
    objects = [
        Outline(f"{outline.name} at {x}, {y}", outline.label, shapely.affinity.translate(outline.shape, x, y))
        for y, x in product(range(0, repeats * side, side), repeat=2)
        for outline in field.objects
    ]
    save_outlines(replace(field, objects=tuple(objects[:OBJECTS]), complete=()), outlines)


def plain_loop(slide: Slide, objects: tuple[Outline, ...]) -> None:
    for outline in objects:
        left, top, right, bottom = map(int, outline.shape.bounds)
        width, height = right - left + 1, bottom - top + 1
        pixels = slide.read(Box(left, top, width, height), width, height)
        vertices = shapely.get_coordinates(outline.shape) - (left + 0.5, top + 0.5)
        mask = draw.polygon2mask((height, width), vertices[:, ::-1])
        plain_features(pixels, mask, plain_compartments(pixels, mask), MPP)


def scanned(folder: Path, fine: Pixels, outlines: Outlines, mpp: float, compression: str | None) -> Floats:
    """[objects, features] of a scan of the finely drawn field."""
    side, path = round(len(fine) * _FINE_MPP / mpp), folder / f"{mpp}-{compression}.tiff"
    tifffile.imwrite(path, resized(fine, side, side), tile=(_TILE_PX, _TILE_PX), compression=compression)
    zoom = side / len(fine)
    objects = (replace(o, shape=shapely.transform(o.shape, lambda points: points * zoom)) for o in outlines.objects)
    return measure_slide(Slide(path), _FINE_MPP / zoom, replace(outlines, objects=tuple(objects))).values


def compare_magnifications(folder: Path) -> None:
    fine, outlines = draw_cortex(Traits(), np.random.default_rng(1), mpp=_FINE_MPP)
    for compression, mpps in product((None, "jpeg"), ((0.5, 0.25), (0.4653, 0.2277))):
        at_20, at_40 = (scanned(folder, fine, outlines, mpp, compression) for mpp in mpps)
        print(f"{len(at_20)} structures at {mpps} µm/px, {compression or 'lossless'}: difference in mean, and worst")
        for feature, one, other in zip(STANDARD.features, at_20.T, at_40.T, strict=True):
            if feature.family == "morphology" and feature.length_power:
                worst = np.max(np.abs(one - other)[other > 0] / other[other > 0])
                print(f"  {feature.name:24}{np.nanmean(one) / np.nanmean(other) - 1:7.1%}{worst:7.1%}")


def time_and_memory(folder: Path) -> None:
    write_large_biopsy(folder / "slide.tiff", folder / "outlines.geojson")
    started = time.process_time()
    slide, drawing = Slide(folder / "slide.tiff"), read_drawing(folder / "outlines.geojson")
    outlines = fit_to_slide(drawing, suggest_mapping(drawing.layers), frame_of(slide, MPP))
    fitted = time.process_time()
    table = measure_slide(slide, MPP, outlines)
    measured = time.process_time()
    as_csv(object_rows({"slide": table}))
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{len(table.names):,} structures on {slide.width_px:,} px square, in seconds of one processor:")
    print(f"  {fitted - started:.1f} to read and check the outlines, {measured - fitted:.1f} to measure them")
    print(f"  {peak_mb:.0f} MB at most, with the rows of objects.csv")

    some = replace(outlines, objects=outlines.objects[:COMPARED])
    started = time.process_time()
    measure_slide(Slide(slide.path), MPP, some)
    ours = time.process_time() - started
    plain_loop(Slide(slide.path), some.objects)
    plain = time.process_time() - started - ours
    print(f"The first {COMPARED:,}, read from the slide: {ours:.2f} s, against {plain:.2f} s with scikit-image")
    print(f"  {plain / ours:.1f} times as fast")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        cv2.setNumThreads(1)
        time_and_memory(Path(scratch))
        compare_magnifications(Path(scratch))
