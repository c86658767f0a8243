"""Thickness and shape of masks, in pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from slidesage.arrays import Flags, Floats


@dataclass(frozen=True)
class Ellipses:
    """Those with the same second moments as some regions."""

    x: Floats
    y: Floats
    major: Floats
    minor: Floats
    radians: Floats

    @property
    def aspect_ratios(self) -> Floats:
        """NaN for a line of single pixels."""
        return self.major / np.where(self.minor > 1e-4, self.minor, np.nan)


def exact_distances(mask: Flags) -> Floats:
    """From each pixel to the nearest one outside the mask. All beyond the image is outside."""
    framed = cv2.copyMakeBorder(mask.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    return np.asarray(cv2.distanceTransform(framed, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1])


def chamfer_distances(mask: Flags) -> Floats:
    """The lab's approximation, which knows nothing beyond the image. With no pixel outside the mask, there is none."""
    if mask.all():
        return np.full(mask.shape, np.nan)
    return np.asarray(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5))


def ellipse_of(mask: Flags) -> Ellipses:
    moments = cv2.moments(mask.view(np.uint8), binaryImage=True)
    return _ellipses(*np.array([[moments[name]] for name in ("m10", "m01", "mu20", "mu02", "mu11")]) / moments["m00"])


def ellipses_of_pieces(mask: Flags) -> Ellipses:
    """One for each group of pixels that touch, if only by a corner."""
    _, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=8)
    at = np.flatnonzero(mask)
    piece = np.asarray(labels.take(at), np.intp) - 1
    sizes = np.bincount(piece)

    def mean(values: Floats) -> Floats:
        return np.bincount(piece, values) / sizes

    y, x = np.array(np.divmod(at, mask.shape[1]), float)
    centre_x, centre_y = mean(x), mean(y)
    x, y = x - centre_x[piece], y - centre_y[piece]
    return _ellipses(centre_x, centre_y, mean(x * x), mean(y * y), mean(x * y))


def _ellipses(x: Floats, y: Floats, xx: Floats, yy: Floats, xy: Floats) -> Ellipses:
    middle, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    major, minor = 4 * np.sqrt(middle + spread), 4 * np.sqrt(np.maximum(middle - spread, 0))
    return Ellipses(x, y, major, minor, np.arctan2(2 * xy, xx - yy) / 2)
