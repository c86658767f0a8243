"""Where a file's coordinates fall on a slide, and whether they can be meant for it."""

from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Flags, Floats
from slidesage.errors import OutlineError
from slidesage.outlines.shapes import Drawing
from slidesage.slides.reader import Box, Slide

_LIKELY_SCALES = (2, 1 / 2, 4, 1 / 4, 8, 1 / 8, 16, 1 / 16, 32)
_MOST = 0.5
_NEARLY_ALL = 0.9
_ENOUGH_TO_JUDGE = 10


@dataclass(frozen=True)
class Frame:
    """What outlines are checked against."""

    width_px: int
    height_px: int
    mpp: float | None
    scanned: Box | None = None
    """Where only a part of the slide was."""
    tissue: Flags | None = None
    """Stretched over the whole slide. Without it, outlines that are too small to leave the slide can go unnoticed."""

    @property
    def whole(self) -> Box:
        return Box(0, 0, self.width_px, self.height_px)


@dataclass(frozen=True)
class Placement:
    """Multiply by `scale`, and add `origin_px`."""

    scale: tuple[float, float]
    origin_px: tuple[float, float] = (0, 0)
    notes: tuple[str, ...] = ()

    def __call__(self, points: Floats) -> Floats:
        return np.asarray(points * self.scale + self.origin_px)


def frame_of(slide: Slide, mpp: float | None, tissue: Flags | None = None) -> Frame:
    bounds = [slide.properties.get(f"openslide.bounds-{name}") for name in ("x", "y", "width", "height")]
    scanned = Box(*(float(bound) for bound in bounds if bound)) if all(bounds) else None
    return Frame(slide.width_px, slide.height_px, mpp, scanned, tissue)


def place(drawing: Drawing, points: Floats, frame: Frame, scale: float = 1.0) -> Placement:
    """`points` has one inside each outline. A wrong origin is put right. A wrong scale is named, but never guessed."""
    if not 0 < scale < np.inf:
        raise OutlineError(f"Outlines cannot be scaled by {scale:g}. Give a number above zero.")
    placement = _stretched(drawing.extent_px, frame) if drawing.extent_px else _shifted(drawing, points, frame, scale)
    if not len(points):
        return placement
    doubts = _doubts(points, placement, frame, rescalable=not drawing.extent_px)
    if drawing.mpp and frame.mpp and not 0.8 < drawing.mpp / frame.mpp / scale < 1.25:
        doubts += (
            f"The outlines were drawn at {drawing.mpp:.3g} µm/px, and the slide is at {frame.mpp:.3g}. "
            f"Correct the slide's scale, or scale the outlines by {drawing.mpp / frame.mpp:.3g}.",
        )
    return Placement(placement.scale, placement.origin_px, placement.notes + doubts)


def _stretched(extent_px: tuple[int, int], frame: Frame) -> Placement:
    width, height = extent_px
    for box in filter(None, (frame.whole, frame.scanned)):
        across, down = box.width_px / width, box.height_px / height
        if abs(across / down - 1) <= 0.005 + 1 / width + 1 / height:  # Each side may have been rounded.
            return Placement((across, down), (box.x_px, box.y_px))
    raise OutlineError(
        f"The mask is {width:,} × {height:,} pixels, which is not the shape of the slide, "
        f"{frame.width_px:,} × {frame.height_px:,}. Give a mask of the whole slide, at any size."
    )


def _shifted(drawing: Drawing, points: Floats, frame: Frame, scale: float) -> Placement:
    scanned = frame.scanned or frame.whole
    origins = {"slide": (0.0, 0.0), "scanned area": (scanned.x_px, scanned.y_px)}
    usual, other = reversed(origins) if drawing.from_scanned_corner else origins
    expected = Placement((scale, scale), origins[usual])
    moved = Placement((scale, scale), origins[other], (f"The outlines were moved to start at the {other}'s corner.",))
    if len(points) and _on_tissue(expected(points), frame) < _MOST and _on_tissue(moved(points), frame) >= _NEARLY_ALL:
        return moved
    return expected


def _doubts(points: Floats, placement: Placement, frame: Frame, rescalable: bool) -> tuple[str, ...]:
    """Raises where most outlines miss the slide, or miss its tissue but would meet it at another scale."""
    inside, on_tissue = _within(placement(points), frame.whole).mean(), _on_tissue(placement(points), frame)
    factors = [*_LIKELY_SCALES, *([1 / frame.mpp] if frame.mpp else [])] if rescalable else []
    fits = {factor: _on_tissue(placement(points * factor), frame) for factor in factors}
    best = max(fits, key=fits.__getitem__, default=1.0)
    explained = fits.get(best, 0) >= max(_NEARLY_ALL, on_tissue)
    way_out = "Check that they belong to this slide"
    way_out += f", or scale them by {best * placement.scale[0]:.4g}, at which they fit." if explained else "."
    if inside < _MOST:
        raise OutlineError(f"{1 - inside:.0%} of the outlines lie outside the slide. {way_out}")
    missing = f"{1 - on_tissue:.0%} of the outlines lie off the tissue. {way_out}"
    if on_tissue < _MOST and explained and len(points) >= _ENOUGH_TO_JUDGE:
        raise OutlineError(missing)
    if on_tissue < _MOST or (on_tissue < _NEARLY_ALL and len(points) >= _ENOUGH_TO_JUDGE):
        return (missing,)
    if explained and best > 1 and len(points) >= _ENOUGH_TO_JUDGE:
        return (f"All the outlines lie towards the top left, as if drawn on a smaller copy. {way_out}",)
    return ()


def _within(points: Floats, box: Box) -> Flags:
    offset = points - (box.x_px, box.y_px)
    return np.asarray(((offset >= 0) & (offset < (box.width_px, box.height_px))).all(axis=1))


def _on_tissue(points: Floats, frame: Frame) -> float:
    """The share of the points. Without a mask, all that was scanned counts as tissue."""
    inside = points[_within(points, frame.scanned or frame.whole) & _within(points, frame.whole)]
    if frame.tissue is None:
        return len(inside) / len(points)
    column, row = (inside / (frame.width_px, frame.height_px) * frame.tissue.shape[::-1]).astype(int).T
    return int(frame.tissue[row, column].sum()) / len(points)
