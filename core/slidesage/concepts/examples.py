"""Example images of a concept: a folder of them for each concept."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps

from slidesage.arrays import Pixels
from slidesage.errors import ConceptError
from slidesage.slides.formats import find_files

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".webp")
MOST_PIXELS = 25_000_000


def find_examples(folder: Path) -> dict[str, list[Path]]:
    """The images in each sub-folder, by the sub-folder's name."""
    subfolders = sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith((".", "__")))
    examples = {subfolder.name: list(find_files(subfolder, IMAGE_SUFFIXES)) for subfolder in subfolders}
    if not examples:
        raise ConceptError(
            f"'{folder.name}' has no sub-folders. Put each concept's images in a sub-folder of its name."
        )
    if empty := next((name for name, images in examples.items() if not images), None):
        raise ConceptError(f"The folder of '{empty}' holds no images. Add JPEG, PNG or TIFF files, or remove it.")
    return examples


def read_example(source: Path | BinaryIO, name: str) -> Pixels:
    """The central square of the image, on white where it is transparent."""
    try:
        with Image.open(source, formats=["JPEG", "PNG", "TIFF", "BMP", "WEBP"]) as image:
            if image.width * image.height > MOST_PIXELS:
                raise ConceptError(f"'{name}' is too large for an example. Crop it to about one patch of tissue.")
            square = ImageOps.fit(image.convert("RGBA"), (min(image.size),) * 2)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise ConceptError(f"'{name}' is not an image that can be read. Save it as JPEG, PNG or TIFF.") from error
    return np.asarray(Image.alpha_composite(Image.new("RGBA", square.size, "white"), square).convert("RGB"))
