"""From the colours that a scanner stored to sRGB, which is what a browser assumes of a picture without a profile."""

import mmap
import threading
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from slidesage.arrays import Pixels

_BUILDING = threading.Lock()
_TABLES_LEFT = threading.Semaphore(2)
"""A table takes about 20 MB for a stain, and at most 64. The first profiles get one, since a lab has few."""
_PROBE = np.ascontiguousarray(15 * np.indices((18, 18, 18), np.uint8).T.reshape(1, -1, 3))
"""A lattice through all colours."""


def to_srgb(profile: bytes | None) -> Callable[[Pixels], Pixels]:
    """Built once for all the slides of a scanner. Without a profile that can be used, pixels stay as they are."""
    if not profile:
        return np.asarray
    with _BUILDING:  # A slide's first tiles are asked for together.
        return _transform(profile)


@lru_cache(maxsize=16)
def _transform(profile: bytes) -> Callable[[Pixels], Pixels]:
    try:
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        intent = ImageCms.Intent(ImageCms.getDefaultIntent(source))
        # LittleCMS remembers the last pixel in the transform, unless told not to, and threads share this one.
        transform = ImageCms.buildTransform(
            source, ImageCms.createProfile("sRGB"), "RGB", "RGB", intent, ImageCms.Flags.NOCACHE
        )
    except (OSError, ValueError, ImageCms.PyCMSError):
        return np.asarray

    def convert(pixels: Pixels) -> Pixels:
        return np.asarray(transform.apply(Image.fromarray(pixels)))

    # Many scanners attach sRGB itself, and converting takes longer than all the rest of a tile.
    if np.array_equal(convert(_PROBE), _PROBE):
        return np.asarray
    return remembering(convert) if _TABLES_LEFT.acquire(blocking=False) else convert


def remembering(convert: Callable[[Pixels], Pixels]) -> Callable[[Pixels], Pixels]:
    """Each colour is converted once. A stain has few, so this halves the time."""
    known = np.frombuffer(mmap.mmap(-1, 4 << 24), "<u4")  # NumPy's own would come in huge pages, and all be used.

    def look_up(pixels: Pixels) -> Pixels:
        colours = _packed(pixels) & np.uint32(0xFFFFFF)
        found = known.take(colours)
        if len(new := np.flatnonzero(found == 0)):
            known[colours.take(new)] = converted = _packed(convert(_unpacked(colours.take(new)[None])))[0]
            found.put(new, converted)
        return _unpacked(found)

    return look_up


def _packed(pixels: Pixels) -> NDArray[np.uint32]:
    """One number for each pixel. It is opaque, and so never 0."""
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA).view("<u4")[..., 0]


def _unpacked(colours: NDArray[np.uint32]) -> Pixels:
    return np.asarray(cv2.cvtColor(colours[..., None].view(np.uint8), cv2.COLOR_RGBA2RGB), np.uint8)
