"""Label masks: an image of the whole slide, at any size, in which a value or a colour stands for a class."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import scipy
import shapely
import tifffile
from numpy.typing import NDArray
from PIL import PngImagePlugin

from slidesage.arrays import Integers
from slidesage.errors import OutlineError
from slidesage.outlines import limits
from slidesage.outlines.drafts import Draft
from slidesage.outlines.raster import rings_of, smoothed, traced
from slidesage.outlines.shapes import Drawing

PNG_SIGNATURE = b"\x89PNG"
SIGNATURES = (PNG_SIGNATURE, b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")

_MOST_CLASSES = 32
"""With more values than this, each is taken to number an object."""
_WHITE = 0xFFFFFF


def read(path: Path) -> Drawing:
    labels, coloured = _labels(_decoded(path))
    values = np.unique(labels[labels != 0])
    numbered = len(values) > _MOST_CLASSES
    changes = np.count_nonzero(labels[:, 1:] != labels[:, :-1]) + np.count_nonzero(labels[1:] != labels[:-1])
    if numbered and (coloured or changes > np.count_nonzero(labels)):
        raise _like_a_picture(values)
    if changes > limits.MOST_VERTICES or len(values) > limits.MOST_OUTLINES:
        raise OutlineError("The mask has too much detail to trace. Save it smaller: it is stretched over the slide.")
    ranks = _ranks(labels, values)
    windows = scipy.ndimage.find_objects(ranks)
    if sum(ranks[window].size for window in windows) > _MOST_CLASSES * ranks.size:  # Objects would be compact.
        raise _like_a_picture(values)
    draft = Draft()
    for rank, (value, (rows, columns)) in enumerate(zip(values.tolist(), windows, strict=True), 1):
        layer = draft.layer("Objects" if numbered else f"#{value:06x}" if coloured else f"Label {value}")
        for polygon in shapely.get_parts(smoothed(traced(ranks[rows, columns] == rank, columns.start, rows.start))):
            draft.add(layer, rings_of(polygon), f"Object {value}" if numbered else None)
    drawing = draft.finished("label mask")
    merged = () if numbered else ("In a mask, structures of one class that touch are taken as one.",)
    return replace(drawing, extent_px=(labels.shape[1], labels.shape[0]), notes=drawing.notes + merged)


def _like_a_picture(values: Integers) -> OutlineError:
    return OutlineError(
        f"It has {len(values):,} shades, as a picture or a smoothed mask has. "
        "Save the mask with one value for each class, without JPEG compression or interpolation."
    )


def _ranks(labels: Integers, values: Integers) -> Integers:
    """The values renumbered from 1 without gaps. By rows, since the search answers in 64 bits."""
    ranks = np.zeros(labels.shape, np.min_scalar_type(len(values)))
    for rank_row, row in zip(ranks, labels, strict=True):
        rank_row[:] = np.searchsorted(values, row, side="right")
    return ranks


def _decoded(path: Path) -> NDArray[Any]:
    with path.open("rb") as file:
        is_png = file.read(len(PNG_SIGNATURE)) == PNG_SIGNATURE
    try:
        image = _png(path) if is_png else _tiff(path)
    except Exception as error:  # Decoders raise errors of every kind for damaged files.
        raise OutlineError(f"The image is damaged ({error}). Save the mask again as PNG or TIFF.") from error
    if image is None:
        raise OutlineError(
            f"The mask has over {limits.MOST_MASK_PIXELS // 10**6} million pixels. "
            "Save it smaller or as a pyramid: it is stretched over the slide."
        )
    return image


def _png(path: Path) -> NDArray[Any] | None:
    # Not `Image.open`, whose own limit on pixels is lower and can only be changed for the whole process.
    with PngImagePlugin.PngImageFile(path) as image:
        return np.asarray(image) if image.width * image.height <= limits.MOST_MASK_PIXELS else None


def _tiff(path: Path) -> NDArray[Any] | None:
    """The largest level of a pyramid that is within the limit."""
    with tifffile.TiffFile(path) as tiff:
        for level in tiff.series[0].levels:
            if level.size <= limits.MOST_MASK_PIXELS * min(level.keyframe.samplesperpixel, 4):
                image = level.asarray()
                return np.moveaxis(image, 0, -1) if level.axes == "SYX" else image
    return None


def _labels(image: NDArray[Any]) -> tuple[Integers, bool]:
    """One number for each pixel, 0 for the background, and whether the numbers are colours."""
    if image.ndim == 3 and image.shape[2] <= 4:
        has_alpha = image.shape[2] in (2, 4)
        colours = image[..., :-1] * (image[..., -1:] > 0) if has_alpha else image
        if (colours == colours[..., :1]).all():
            return _labels(colours[..., 0])
        if colours.dtype == np.uint8:
            packed = colours[..., 0].astype(np.int32) << 16 | colours[..., 1].astype(np.int32) << 8 | colours[..., 2]
            packed[packed == _WHITE] *= not packed.all()  # White is the background where nothing is black.
            return packed, True
    if image.ndim != 2 or not image.size or image.dtype.kind not in "buif":
        raise OutlineError("The image has several planes. Save the mask as one, with a value for each class.")
    if not 0 <= image.min() <= image.max() < 2**31 or (image.dtype.kind == "f" and (image % 1).any()):
        raise OutlineError("The image holds fractions or negative values. Save a whole number for each class.")
    return (image if image.dtype.kind in "ui" else image.astype(np.int32)), False
