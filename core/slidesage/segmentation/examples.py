"""What a segmenter learns from: patches of complete regions and of corrections, with their pixels labelled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from slidesage.arrays import Flags, Integers, Pixels
from slidesage.errors import SegmenterError
from slidesage.outlines.classes import COMPLETE
from slidesage.outlines.raster import filled
from slidesage.outlines.regions import united
from slidesage.outlines.shapes import Outline, Outlines, Shape, points_in, shapes_of
from slidesage.slides.reader import Box, DamagedRegionError, Slide

UNKNOWN = -1
"""The label outside complete regions, where what is not outlined need not be background."""
RIM_PX = 2

_HELD_OUT_SHARE = 0.2
_ANYWHERE_SHARE = 0.25
_CORRECTED_SHARE = 0.2
_ZOOM = 1.2


@dataclass(frozen=True)
class Example:
    name: str
    slide: Slide
    mpp: float
    outlines: Outlines
    patient: str | None = None
    """A patient's slides are held out together."""
    checked: tuple[Shape, ...] = ()
    """Outlines that were drawn or rejected one by one. Their own pixels are known, but not those around them."""

    @cached_property
    def region(self) -> Shape:
        return united(self.outlines.complete)

    @cached_property
    def corrections(self) -> list[Shape]:
        """Those of `checked` that no complete region accounts for."""
        return [shape for shape in self.checked if not self.region.intersects(shape.point_on_surface())]

    @cached_property
    def known(self) -> Shape:
        return united([self.region, *self.corrections])

    @cached_property
    def within(self) -> list[Outline]:
        return inside(self.outlines.objects, self.known)

    @cached_property
    def index(self) -> shapely.STRtree:
        return shapely.STRtree(shapes_of(self.outlines.objects))


@dataclass(frozen=True)
class Patch:
    pixels: Pixels
    labels: Integers
    """0 for background, the classes from 1, or `UNKNOWN`."""
    cores: Flags
    """Each structure without its rim, so that those that touch come apart."""


def inside(objects: Sequence[Outline], region: Shape) -> list[Outline]:
    within = shapely.contains_xy(region, *points_in(objects).T)
    return [outline for outline, is_within in zip(objects, within, strict=True) if is_within]


def split_examples(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Those to train on, and a fifth of the patients to hold out, but never the last that shows some class.

    Only a complete region can test a segmenter. Patients with corrections are held out last, so that those are learnt.
    """
    usable = [example for example in examples if not example.known.is_empty]
    if not any(inside(example.within, example.region) for example in usable):
        raise SegmenterError(
            "No structure lies in a region marked complete. On a few slides, draw one, in the viewer or in a layer "
            f"called '{COMPLETE}', and outline every structure inside it."
        )
    owners = [example.patient or example.name for example in usable]
    shown: dict[str, set[str]] = {owner: set() for owner in sorted(owners)}
    for owner, example in zip(owners, usable, strict=True):
        shown[owner] |= {outline.label for outline in example.within} | ({COMPLETE} if example.region else set())
    testable = [owner for owner in shown if COMPLETE in shown[owner]]
    corrected = {owner for owner, example in zip(owners, usable, strict=True) if example.corrections}
    held_out: set[str] = set()
    for owner in sorted(np.random.default_rng(seed).permutation(testable).tolist(), key=corrected.__contains__):
        elsewhere = {label for other, labels in shown.items() if other not in {owner, *held_out} for label in labels}
        if shown[owner] <= elsewhere and len(held_out) < max(1, round(_HELD_OUT_SHARE * len(testable))):
            held_out.add(owner)
    return (
        [example for owner, example in zip(owners, usable, strict=True) if owner not in held_out],
        [example for owner, example in zip(owners, usable, strict=True) if owner in held_out and example.region],
    )


def labelled_patch(example: Example, classes: Sequence[str], box: Box, side_px: int) -> Patch:
    window = shapely.box(box.x_px, box.y_px, box.x_px + box.width_px, box.y_px + box.height_px)
    near = [example.outlines.objects[i] for i in example.index.query(window)]
    labels, cores = np.zeros((side_px, side_px), np.int64), np.zeros((side_px, side_px), bool)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * RIM_PX + 1,) * 2)
    for outline in sorted(near, key=lambda outline: -outline.shape.area):  # What lies inside another stays visible.
        mask = filled(outline.shape, box, side_px, side_px)
        labels[mask] = classes.index(outline.label) + 1 if outline.label in classes else UNKNOWN
        cores[mask] = cv2.erode(mask.view(np.uint8), disc)[mask]
    labels[~filled(example.known, box, side_px, side_px)] = UNKNOWN
    try:
        return Patch(example.slide.read(box, side_px, side_px), labels, cores)
    except DamagedRegionError:
        return Patch(np.full((side_px, side_px, 3), 255, np.uint8), np.full_like(labels, UNKNOWN), cores)


class Sampler:
    """Draws patches around each class equally often, since tubules outnumber arteries a hundred to one."""

    def __init__(self, examples: Sequence[Example], classes: Sequence[str], mpp: float, side_px: int) -> None:
        self._classes, self._mpp, self._side_px = classes, mpp, side_px
        self._of_class = [
            [(example, outline.shape) for example in examples for outline in example.within if outline.label == label]
            for label in classes
        ]
        self._regions = [(example, part) for example in examples for part in shapely.get_parts(example.region)]
        self._corrections = [(example, shape) for example in examples for shape in example.corrections]

    def draw(self, random: np.random.Generator) -> Patch:
        anywhere = random.random() < _ANYWHERE_SHARE
        places = self._regions if anywhere else self._of_class[random.integers(len(self._of_class))]
        if self._corrections and random.random() < _CORRECTED_SHARE:
            places = self._corrections
        example, shape = places[random.integers(len(places))]
        side = self._side_px * self._mpp / example.mpp * _ZOOM ** random.uniform(-1, 1)
        centre = random.uniform(shape.bounds[:2], shape.bounds[2:]) + random.uniform(-0.3, 0.3, 2) * side
        x, y = np.rint(centre - side / 2).tolist()
        patch = labelled_patch(example, self._classes, Box(x, y, round(side), round(side)), self._side_px)
        return _varied(patch, random)


def _varied(patch: Patch, random: np.random.Generator) -> Patch:
    """Turned, mirrored and stained more or less, as another laboratory's section might be."""
    turns, direction = int(random.integers(4)), int(random.choice((1, -1)))
    strength = np.exp(random.normal(0, 0.25) + random.normal(0, 0.08, 3))  # A power of light is a multiple of stain.
    pixels = (255 * random.uniform(0.9, 1.04) * (patch.pixels / 255) ** strength).clip(0, 255).astype(np.uint8)
    images: tuple[NDArray[Any], ...] = pixels, patch.labels, patch.cores
    return Patch(*(np.rot90(image, turns)[::direction] for image in images))
