"""From the colours that a scanner stored to sRGB, which is what a browser assumes of a picture without a profile."""

import threading
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageCms

from slidesage.arrays import Pixels

_BUILDING = threading.Lock()
_PROBE = np.ascontiguousarray(15 * np.indices((18, 18, 18), np.uint8).T.reshape(1, -1, 3))
"""A lattice through all colours."""


def to_srgb(profile: bytes | None) -> Callable[[Pixels], Pixels]:
    """Built once for all the slides of a scanner. Without a profile that can be used, pixels stay as they are."""
    if not profile:
        return np.asarray
    with _BUILDING:  # A slide's first tiles are asked for together.
        return _transform(profile)


@lru_cache(maxsize=8)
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
    return np.asarray if np.array_equal(convert(_PROBE), _PROBE) else convert
