"""Overviews of slides at 8 µm/px, with what is on them known to the pixel."""

import cv2
import numpy as np
import tifffile

from slidesage.simulation.slide_files import write_slide
from slidesage.slides.reader import resized
from tests.support.slides import GLASS, block_of_tissue

MPP = 8.0
SHAPE = 400, 600
EOSIN, HAEMATOXYLIN, DAB = (214, 130, 180), (90, 50, 130), (110, 70, 35)
FADED, COUNTERSTAIN, BARELY_STAINED = (240, 226, 236), (214, 218, 234), (243, 239, 242)
PENS = {
    "green": (60, 170, 130),
    "blue": (60, 130, 210),
    "navy": (30, 45, 160),
    "black": (70, 68, 70),
    "red": (228, 45, 75),
}


def disc(x, y, radius):
    return cv2.circle(np.zeros(SHAPE, np.uint8), (x, y), radius, 1, -1).astype(bool)


def line(start, end, thickness):
    return cv2.line(np.zeros(SHAPE, np.uint8), start, end, 1, thickness).astype(bool)


def septa(area, cell_px=10):
    """Of fat, whose cells are about 80 µm across."""
    rows, columns = np.indices(SHAPE)
    return area & ((rows % cell_px == 0) | ((columns + rows // cell_px * cell_px // 2) % cell_px == 0))


def overview(stained=(), inked=(), glass=(GLASS,) * 3):
    """Both are pairs of an area and its colour. Stain is grainy. Pen lies over it, out of focus."""
    random, density = np.random.default_rng(0), np.zeros((*SHAPE, 3))
    grain = random.lognormal(0, 0.3, (*SHAPE, 1))
    for area, colour in stained:
        density += area[..., None] * grain * np.log(GLASS / np.array(colour))
    for area, colour in inked:
        density += cv2.GaussianBlur(area.astype(float), (0, 0), 2)[..., None] * np.log(GLASS / np.array(colour))
    return np.clip(np.array(glass) * np.exp(-density) + random.normal(0, 0.7, density.shape), 0, 255).astype(np.uint8)


def scanned(pixels, mpp):
    """An overview, or a part of one, as a scanner of this scale would hold it."""
    return resized(pixels, *(round(side * MPP / mpp) for side in pixels.shape[1::-1]))


def write_contradictory(path):
    """An Aperio file that states both 20× and 0.25 µm/px."""
    description = "Aperio Image Library\n512x512|AppMag = 20|MPP = 0.25"
    tifffile.imwrite(path, block_of_tissue(512), tile=(256, 256), description=description, metadata=None)


def write_faint_and_inked(path):
    """A disc of tissue that is crossed by pen, and one of 0.6 mm² that only a raised sensitivity finds."""
    stained = [(disc(70, 70, 55), EOSIN), (disc(220, 70, 55), BARELY_STAINED)]
    write_slide(path, scanned(overview(stained, [(line((70, 0), (70, 160), 30), PENS["green"])])[:160, :300], 2), 2)
