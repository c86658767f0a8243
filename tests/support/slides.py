"""Small slides with known contents."""

import numpy as np
import tifffile

from slidesage.simulation.slide_files import write_slide

GLASS = 243
PINK = (214, 130, 180)


def glass(width_px, height_px):
    return np.full((height_px, width_px, 3), GLASS, np.uint8)


def block_of_tissue(side_px=1024, seed=0):
    """Grainy pink in the middle half of the slide."""
    pixels, middle = glass(side_px, side_px), slice(side_px // 4, 3 * side_px // 4)
    pixels[middle, middle] = np.random.default_rng(seed).integers(-25, 25, (side_px // 2, side_px // 2, 1)) + PINK
    return pixels


def write_bad_slides(folder):
    """`unreadable.svs`, `unscaled.tiff` and `blank.tiff`."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "unreadable.svs").write_bytes(b"II*\0 and then the copy was interrupted")
    write_slide(folder / "unscaled.tiff", block_of_tissue(), None)
    write_slide(folder / "blank.tiff", glass(1024, 1024), 0.5)
    return [folder / name for name in ("unreadable.svs", "unscaled.tiff", "blank.tiff")]


def damage_tiles(path, tiles):
    """Zero the start of these stored tiles of level 0."""
    with tifffile.TiffFile(path) as tiff:
        offsets = [tiff.pages[0].dataoffsets[tile] for tile in tiles]
    with path.open("rb+") as file:
        for offset in offsets:
            file.seek(offset)
            file.write(bytes(64))
