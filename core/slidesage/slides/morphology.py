"""Operations on the shapes in a mask. Sizes are in its pixels."""

import cv2
import numpy as np
import scipy

from slidesage.arrays import Flags


def closed(mask: Flags, across: float) -> Flags:
    return _with_disc(cv2.MORPH_CLOSE, mask, across)


def opened(mask: Flags, across: float) -> Flags:
    return _with_disc(cv2.MORPH_OPEN, mask, across)


def dilated(mask: Flags, across: float) -> Flags:
    return _with_disc(cv2.MORPH_DILATE, mask, across)


def stretched(mask: Flags, shape: tuple[int, ...]) -> Flags:
    """To these rows and columns."""
    return cv2.resize(mask.astype(np.uint8) * np.uint8(255), (shape[1], shape[0]), interpolation=cv2.INTER_AREA) > 127


def larger_than(mask: Flags, pixels: float) -> Flags:
    labels, _ = scipy.ndimage.label(mask)
    large: Flags = mask & (np.bincount(labels.ravel()) > pixels)[labels]
    return large


def parts_with(mask: Flags, marked: Flags, share: float) -> Flags:
    """The connected parts of which more than this share is marked."""
    labels, count = scipy.ndimage.label(mask)
    enough = np.bincount(labels[marked], minlength=count + 1) > share * np.bincount(labels.ravel())
    parts: Flags = mask & enough[labels]
    return parts


def _with_disc(operation: int, mask: Flags, across: float) -> Flags:
    side = max(1, round(across)) | 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    return cv2.morphologyEx(mask.astype(np.uint8), operation, disc).astype(bool)
