"""Applying a segmenter to a slide, a tile at a time. Only outlines are kept, so memory does not follow its size."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import shapely
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet
from skimage.segmentation import watershed

from slidesage.arrays import Flags, Floats, Integers, Pixels
from slidesage.errors import SlideError
from slidesage.outlines.raster import smoothed, traced
from slidesage.outlines.shapes import Outline, Outlines, Shape, areas_only
from slidesage.progress import Progress, tracked, unwatched
from slidesage.segmentation.cards import Card
from slidesage.slides.reader import Box, DamagedRegionError, Slide
from slidesage.slides.sources.source import COPY_AGAIN
from slidesage.wording import counted

TILE_PX = 640
_MARGIN_PX = 64
"""Seen by the network on every side of a tile, and then dropped."""
_SMALLEST_CORE_PX = 6
_SIMPLIFIED_PX = 0.3

Key = tuple[int, int, int]
"""A tile's left and top, and a number within it."""


class Predictor(Protocol):
    @property
    def card(self) -> Card: ...

    def predict(self, pixels: Pixels) -> tuple[Floats, Flags]: ...


@dataclass(frozen=True)
class _Piece:
    """What one tile holds of a structure."""

    squares: Shape
    votes: Floats
    """Each class's probability, summed over the pixels."""


def tissue_region(tissue: Flags, slide: Slide) -> Shape:
    """A mask that is stretched over the slide, as a shape in level-0 pixels."""
    stretch = slide.width_px / tissue.shape[1], slide.height_px / tissue.shape[0]
    return shapely.transform(traced(np.ascontiguousarray(tissue)), lambda points: points * stretch)


def find_outlines(
    predictor: Predictor,
    slide: Slide,
    mpp: float,
    region: Shape | None = None,
    progress: Progress = unwatched,
    tile_px: int = TILE_PX,
) -> Outlines:
    """Every structure in the tiles that touch `region`, or else in the whole slide, marked as predicted."""
    step = predictor.card.settings.mpp / mpp
    width, height = math.ceil(slide.width_px / step), math.ceil(slide.height_px / step)
    tiles = [
        (left, top, min(tile_px, width - left), min(tile_px, height - top))
        for top in range(0, height, tile_px)
        for left in range(0, width, tile_px)
        if region is None
        or region.intersects(shapely.box(*np.array([left, top, left + tile_px, top + tile_px]) * step))
    ]
    pieces: dict[Key, _Piece] = {}
    seams: dict[tuple[str, int, int], list[tuple[int, int, Integers]]] = defaultdict(list)
    damaged = 0
    for left, top, columns, rows in tracked(tiles, progress):
        try:
            chances, cores = predictor.predict(_with_margin(slide, step, left, top, columns, rows))
        except DamagedRegionError:
            damaged += 1
            continue
        # One pixel beyond the tile shows which structures go on into the next.
        framed = slice(_MARGIN_PX - 1, _MARGIN_PX + rows + 1), slice(_MARGIN_PX - 1, _MARGIN_PX + columns + 1)
        numbers = split_touching(chances[0] < 0.5, cores)[framed]
        pieces.update(_pieces(numbers[1:-1, 1:-1], chances[1:, _MARGIN_PX:, _MARGIN_PX:], left, top))
        for seam, (own, beyond) in {
            ("|", left, top): (numbers[1:-1, 1], numbers[1:-1, 0]),
            ("|", left + tile_px, top): (numbers[1:-1, -2], numbers[1:-1, -1]),
            ("-", left, top): (numbers[1, 1:-1], numbers[0, 1:-1]),
            ("-", left, top + tile_px): (numbers[-2, 1:-1], numbers[-1, 1:-1]),
        }.items():
            seams[seam].append((left, top, np.where(own == beyond, own, 0)))
    if damaged > len(tiles) / 10:
        raise SlideError(f"More than a tenth of the slide is damaged. {COPY_AGAIN}")
    notes = (f"Nothing was looked for in {counted(damaged, 'damaged part')} of the slide.",) if damaged else ()
    objects = tuple(_outlines(_joined(pieces, seams), predictor.card, slide, step))
    progress(1.0)
    return Outlines(predictor.card.classes, objects, notes=notes)


def split_touching(foreground: Flags, cores: Flags) -> Integers:
    """Numbers the structures from 1: each core grows through the foreground until it meets another."""
    seeds, _ = ndimage.label(cores & foreground)
    seeds[np.bincount(seeds.ravel())[seeds] < _SMALLEST_CORE_PX] = 0
    numbers: Integers = watershed(np.zeros(seeds.shape, np.uint8), seeds, mask=foreground)
    # A structure that is too thin to have a core is still one.
    coreless, _ = ndimage.label(foreground & (numbers == 0))
    return np.where(coreless > 0, coreless + numbers.max(), numbers)


def _with_margin(slide: Slide, step: float, left: int, top: int, columns: int, rows: int) -> Pixels:
    width, height = (32 * math.ceil((side + 2 * _MARGIN_PX) / 32) for side in (columns, rows))  # It is halved 5 times.
    box = Box((left - _MARGIN_PX) * step, (top - _MARGIN_PX) * step, width * step, height * step)
    return slide.read(box, width, height)


def _pieces(numbers: Integers, chances: Floats, left: int, top: int) -> Iterator[tuple[Key, _Piece]]:
    for number, window in enumerate(ndimage.find_objects(numbers), 1):
        if window is not None:
            rows, columns = window
            mask = numbers[window] == number
            squares = traced(mask, left + columns.start, top + rows.start)
            yield (left, top, number), _Piece(squares, chances[:, rows, columns][:, mask].sum(axis=1))


def _joined(
    pieces: Mapping[Key, _Piece], seams: Mapping[tuple[str, int, int], list[tuple[int, int, Integers]]]
) -> Iterator[_Piece]:
    """Two pieces are one structure where the tiles on both sides of a seam see it cross."""
    structures = DisjointSet(pieces)
    for (left, top, here), (next_left, next_top, there) in (sides for sides in seams.values() if len(sides) == 2):
        for one, other in set(zip(here.tolist(), there.tolist(), strict=True)):
            if one and other:
                structures.merge((left, top, one), (next_left, next_top, other))
    for keys in structures.subsets():
        parts = [pieces[key] for key in sorted(keys)]
        yield _Piece(
            shapely.union_all([part.squares for part in parts]), np.sum([part.votes for part in parts], axis=0)
        )


def _outlines(structures: Iterator[_Piece], card: Card, slide: Slide, step: float) -> Iterator[Outline]:
    numbers, whole = Counter[str](), shapely.box(0, 0, slide.width_px, slide.height_px)
    for structure in structures:
        winner = int(structure.votes.argmax())
        label, smallest_px = card.classes[winner], card.smallest_um2[winner] / card.settings.mpp**2
        for part in shapely.get_parts(structure.squares):
            if part.area >= smallest_px:
                holes = [hole for hole in part.interiors if shapely.Polygon(hole).area >= smallest_px]
                shape = smoothed(shapely.Polygon(part.exterior, holes)).simplify(_SIMPLIFIED_PX)
                numbers[label] += 1
                rounded = shapely.transform(shape, lambda points: (points * step).round(2))
                placed = areas_only(shapely.make_valid(rounded) & whole)
                yield Outline(f"{label} #{numbers[label]}", label, placed, predicted=True)
