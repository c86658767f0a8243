"""The 72 features of a structure, and of every structure on a slide."""

from collections import defaultdict

import cv2
import numpy as np

from slidesage.arrays import Flags, Floats, Pixels
from slidesage.errors import SlideError
from slidesage.morphometry.compartments import COMPARTMENTS, Thresholds
from slidesage.morphometry.crops import MEASURING_MPP, Crop, UnmeasurableError
from slidesage.morphometry.definitions import STANDARD, Definition
from slidesage.morphometry.geometry import ellipse_of, ellipses_of_pieces
from slidesage.morphometry.objects import ObjectTable
from slidesage.morphometry.texture import haralick
from slidesage.outlines.shapes import Outlines, note, points_in
from slidesage.progress import Progress, tracked, unwatched
from slidesage.slides.reader import DamagedRegionError, Slide
from slidesage.slides.scale import magnification_at
from slidesage.slides.sources.source import COPY_AGAIN

_BLOCK_PX = 2048
"""Structures are read block by block, so that each of the slide's tiles is decoded about once."""
_DAMAGED = "Not measured, as the slide is damaged there"

Quantities = dict[str, float]
"""In pixels. What cannot be measured is left out."""


def measure_slide(
    slide: Slide,
    mpp: float,
    outlines: Outlines,
    definition: Definition = STANDARD,
    thresholds: Thresholds | None = None,
    progress: Progress = unwatched,
) -> ObjectTable:
    """A row for each outline, in their order. One that cannot be measured is all NaN, and is named in the notes."""
    thresholds = definition.checked(thresholds)
    objects, points = outlines.objects, points_in(outlines.objects)
    values = np.full((len(objects), len(definition.features)), np.nan)
    problems: dict[str, list[str]] = defaultdict(list)
    for row in tracked(np.lexsort((points // _BLOCK_PX).T).tolist(), progress):
        try:
            values[row] = measure_object(definition.crop(slide, mpp, objects[row].shape), definition, thresholds)
        except UnmeasurableError as problem:
            problems[str(problem)].append(objects[row].name)
        except DamagedRegionError:
            problems[_DAMAGED].append(objects[row].name)
    if len(problems[_DAMAGED]) > max(1, len(objects) / 10):
        raise SlideError(f"The slide is damaged under more than a tenth of its outlines. {COPY_AGAIN}")
    notes = [*outlines.notes, *(line for problem, names in problems.items() for line in note(problem, names))]
    if mpp > 1.5 * MEASURING_MPP:
        notes.append(f"The slide was scanned at {magnification_at(mpp):.2g}×, so its nuclei and textures are blurred.")
    progress(1.0)
    return ObjectTable(
        definition=definition.name,
        features=tuple(feature.name for feature in definition.features),
        classes=outlines.classes,
        names=tuple(outline.name for outline in objects),
        labels=tuple(outline.label for outline in objects),
        values=values,
        points_px=points,
        predicted=outlines.predicted,
        thresholds=thresholds,
        notes=tuple(notes),
    )


def measure_object(crop: Crop, definition: Definition = STANDARD, thresholds: Thresholds | None = None) -> Floats:
    """[72], in the order of `definition.features`."""
    compartments = definition.split(crop.pixels, crop.mask, thresholds or definition.thresholds)
    area = int(np.count_nonzero(crop.mask))
    found: dict[str | None, Quantities] = {None: _shape(crop.mask, area, definition)}
    for name, mask, pairs in zip(COMPARTMENTS, compartments, definition.pairs(crop.pixels, compartments), strict=True):
        own_area = int(np.count_nonzero(mask))
        found[name] = {"area": own_area, "fraction": own_area / area, **definition.undefined_texture, **haralick(pairs)}
        if own_area:
            found[name] |= _distance(definition.distances(mask)[mask], area) | _colour(crop.pixels, mask)
    found["nuclei"] |= _nuclei(compartments[0], definition.undefined)
    return np.array(
        [
            found[feature.compartment].get(feature.quantity, definition.undefined)
            * crop.pixel_size**feature.length_power
            for feature in definition.features
        ]
    )


def _distance(distances: Floats, object_area: int) -> Quantities:
    mean, sd = (statistic.item() for statistic in cv2.meanStdDev(distances))
    found = {"sd_distance": sd}
    for statistic, value in (("sum", mean * len(distances)), ("mean", mean), ("max", float(distances.max()))):
        found[f"{statistic}_distance"] = value
        found[f"{statistic}_distance_by_object_area"] = value / object_area
        found[f"{statistic}_distance_by_own_area"] = value / len(distances)
    return found


def _colour(pixels: Pixels, mask: Flags) -> Quantities:
    means, sds = cv2.meanStdDev(pixels, mask=mask.view(np.uint8))
    names = ("mean_red", "mean_green", "mean_blue", "sd_red", "sd_green", "sd_blue")
    return dict(zip(names, means.ravel().tolist() + sds.ravel().tolist(), strict=True))


def _nuclei(mask: Flags, undefined: float) -> Quantities:
    if not mask.any():
        return {"count": 0}
    ratios = ellipses_of_pieces(mask).aspect_ratios
    found = {"count": len(ratios), "mean_area": int(np.count_nonzero(mask)) / len(ratios)}
    ratios = np.where(np.isnan(ratios), undefined, ratios)
    if len(ratios := ratios[~np.isnan(ratios)]):
        found |= {"mean_aspect_ratio": float(ratios.mean()), "sd_aspect_ratio": float(ratios.std())}
    return found


def _shape(mask: Flags, area: int, definition: Definition) -> Quantities:
    ellipse = ellipse_of(mask)
    major, minor = ellipse.major.item(), ellipse.minor.item()
    found = {"area": area, "perimeter": definition.perimeter(mask), "major_axis": major, "minor_axis": minor}
    return found | ({"aspect_ratio": major / minor} if minor else {})
