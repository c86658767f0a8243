"""Pixels written as a slide file that OpenSlide reads."""

from pathlib import Path
from typing import Any

import tifffile

from slidesage.arrays import Pixels
from slidesage.slides.reader import resized


def write_slide(path: Path, pixels: Pixels, mpp: float | None, downsamples: tuple[int, ...] = (1, 4)) -> None:
    """A tiled JPEG pyramid in TIFF, with no scale where `mpp` is None."""
    height, width = pixels.shape[:2]
    with tifffile.TiffWriter(path) as tiff:
        for downsample in downsamples:
            scale: dict[str, Any] = {}
            if mpp is not None:
                scale = {"resolution": (1e4 / mpp / downsample,) * 2, "resolutionunit": "CENTIMETER"}
            tiff.write(
                resized(pixels, width // downsample, height // downsample),
                tile=(256, 256),
                compression="jpeg",
                compressionargs={"level": 90},
                subfiletype=int(downsample > 1),
                metadata=None,
                **scale,
            )
