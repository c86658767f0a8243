"""PNG, JPEG, JPEG 2000 and TIFF in strips, which cannot be entered at any point and so are read from top to bottom."""

import logging
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from slidesage.arrays import Pixels
from slidesage.errors import SlideError
from slidesage.slides.sources.source import AS_RGB, DamagedFileError, Source, as_rgb, scale_properties

_FORMATS = {"png": (PngImageFile, "PNG"), "jpeg": (JpegImageFile, "JPEG"), "jpeg2000": (Jpeg2KImageFile, "JP2OpenJPEG")}
"""Pillow reads the header. `Image.open` would take any large picture for an attack."""

_GDAL = {
    "GDAL_CACHEMAX": 400_000_000,
    "GDAL_ERROR_ON_LIBJPEG_WARNING": True,
    "GDAL_PNG_WHOLE_IMAGE_OPTIM": False,
    # It would otherwise let files beside this one speak for it.
    "GDAL_PAM_ENABLED": False,
    "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR",
}
_MICRONS_IN_INCH = 25_400


def open_picture(path: Path, kind: str) -> Source:
    header, driver = _FORMATS[kind]
    with warnings.catch_warnings(action="ignore"), header(path) as image:
        size, mode, info = image.size, image.mode, image.info
    if mode in ("P", "PA"):
        raise SlideError(f"The image has indexed colours, as a label mask does. {AS_RGB}")
    if mode not in ("RGB", "RGBA"):
        raise SlideError(f"The image is {'in inks for print' if mode == 'CMYK' else 'grey, as a mask is'}. {AS_RGB}")
    across, down = (_MICRONS_IN_INCH / float(dots) if dots else None for dots in info.get("dpi", (0, 0)))
    profile = _jp2_profile(path) if kind == "jpeg2000" else info.get("icc_profile")
    bands = partial(bands_of, [path.absolute()], driver, size, None, mode == "RGBA")
    return Source(*size, [], scale_properties(across, down), profile, bands)


def bands_of(
    datasets: Sequence[Path | str], driver: str, size: tuple[int, int], bits: int | None, has_alpha: bool, rows: int
) -> Iterator[Pixels]:
    """GDAL decodes each of these formats a part at a time, where other libraries need the whole image in memory."""
    import rasterio  # type: ignore[import-untyped]

    logging.getLogger("rasterio").setLevel(logging.CRITICAL)  # Its complaints can quote the file's metadata.
    try:
        with ExitStack() as stack:
            stack.enter_context(rasterio.Env(**_GDAL))
            with warnings.catch_warnings(action="ignore"):  # That a slide is not on a map of the earth.
                opened = [stack.enter_context(rasterio.open(name, driver=driver)) for name in datasets]
            first = opened[0]
            # A damaged file can tell the library that read its header one thing, and GDAL another.
            if any((one.width, one.height) != size for one in opened) or sum(one.count for one in opened) < 3:
                raise DamagedFileError
            declared = int(first.tags(1, "IMAGE_STRUCTURE").get("NBITS", 8 * np.dtype(first.dtypes[0]).itemsize))
            for top in range(0, first.height, rows):
                window = (top, min(top + rows, first.height)), (0, first.width)
                channels = [channel for dataset in opened for channel in dataset.read(window=window)[:4]]
                yield as_rgb(np.stack(channels, axis=-1), bits or declared, has_alpha)
    except rasterio.errors.RasterioError as error:
        if "LARGE_LIBJPEG" in f"{error} {error.__cause__}":
            raise SlideError("The JPEG is progressive, and too large to be read so. Save it as a plain JPEG.") from None
        raise DamagedFileError from None


def _jp2_profile(path: Path) -> bytes | None:
    """From the `colr` box, which Pillow passes over."""
    with path.open("rb") as file:
        if not (box := re.search(rb"(.{4})colr[\x02\x03]..", file.read(4096), re.DOTALL)):
            return None
        file.seek(box.end())
        return file.read(min(max(0, int.from_bytes(box[1]) - len(box[0])), 1 << 25))
