"""What the reader needs of a file, whatever its format."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from slidesage.arrays import Pixels
from slidesage.errors import SlideError

COPY_AGAIN = "Copy it from the scanner again."
AS_RGB = "SlideSage reads brightfield slides in colour. If this is one, export it as 8-bit RGB."
_NEARLY = 0.05


class DamagedRegionError(SlideError):
    """Part of a slide does not decode. The rest may."""

    def __init__(self, message: str = f"Part of the slide is damaged. {COPY_AGAIN}") -> None:
        super().__init__(message)


class DamagedFileError(SlideError):
    """A decoder's own words are left out, since they can quote the file's metadata."""

    def __init__(self, message: str = f"The file is damaged. {COPY_AGAIN}") -> None:
        super().__init__(message)


@dataclass(frozen=True)
class Level:
    downsample: float
    read: Callable[[float, float, int, int], Pixels]
    """x, y, width and height in this level's pixels. What was not scanned has the slide's background colour."""
    tile_px: tuple[int, int] = (256, 256)
    """Width and height of what is stored, and so damaged, as one."""
    reduced: Sequence["Level"] = ()
    """Its tiles read on their own grid, at full, half and quarter size: alike to the eye, but not to an encoder."""


@dataclass(frozen=True)
class Source:
    width_px: int
    height_px: int
    levels: Sequence[Level]
    """The finest first. There are none where the file can only be read from top to bottom."""
    properties: Mapping[str, str]
    """Under OpenSlide's names. Never free text."""
    profile: bytes | None
    bands: Callable[[int], Iterator[Pixels]] | None = None
    """For a file without levels: its pixels, so many rows at a time."""
    says_rgb: bool = True
    """False for three separate channels, which may as well be three fluorescent dyes."""


def scale_properties(across_mpp: float | None, down_mpp: float | None) -> dict[str, str]:
    return {f"openslide.mpp-{axis}": f"{mpp:.7g}" for axis, mpp in (("x", across_mpp), ("y", down_mpp)) if mpp}


def whole_downsample(full: tuple[int, int], level: tuple[int, int], reported: float) -> int | None:
    """A level made by dividing by 16 and rounding its size is reported as 16.002. Give 16."""
    for whole in (2 ** max(0, round(math.log2(reported))), max(1, round(reported))):
        if all(
            side // whole - 1 <= reduced <= math.ceil(side / whole) for side, reduced in zip(full, level, strict=True)
        ):
            return int(whole)
    return None


def as_rgb(samples: NDArray[Any], bits: int = 8, has_alpha: bool = False) -> Pixels:
    """[rows, columns, 3 or more] to 8-bit RGB, on white where it is transparent."""
    if bits > 8:
        samples = np.minimum(samples >> (bits - 8), 255)
    colours = samples[..., :3]
    if has_alpha and (alpha := samples[..., 3:4]).min(initial=255) < 255:
        colours = 255 - ((255 - colours).astype(np.uint16) * alpha + 127) // 255
    return np.ascontiguousarray(colours, np.uint8)


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    if pixels.shape[:2] == (height, width):
        return pixels
    doubled = 2 * height, 2 * width
    if pixels.shape[:2] != doubled and all(
        abs(side / twice - 1) <= _NEARLY for side, twice in zip(pixels.shape[:2], doubled, strict=True)
    ):
        # As a 40× scan needs. OpenCV halves so much faster that this gives all but the same in a third of the time.
        pixels = np.asarray(cv2.resize(pixels, doubled[::-1], interpolation=cv2.INTER_LINEAR), np.uint8)
    method = cv2.INTER_AREA if width < pixels.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method), np.uint8)
