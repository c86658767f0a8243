"""Drawn imitations of five kinds of H&E tissue. They need only differ as real ones do, so that an encoder can tell."""

from collections.abc import Callable

import cv2
import numpy as np

from slidesage.arrays import Pixels

TILE_PX = 224
TILE_MPP = 0.5

Rgb = tuple[int, int, int]
Random = np.random.Generator


def draw_tile(kind: str, random: Random) -> Pixels:
    canvas = KINDS[kind](random)
    grain = random.normal(0, 4, (TILE_PX, TILE_PX, 1))
    return np.asarray(np.clip(cv2.GaussianBlur(canvas, (3, 3), 0.8) + grain, 0, 255), np.uint8)


def _tumour(random: Random) -> Pixels:
    canvas = _ground((206, 148, 196), random)
    _scatter(canvas, random, 26, (22, 32), (17, 24), (220, 164, 204))
    for x, y in _scatter(canvas, random, 24, (13, 22), (9, 15), (140, 88, 164)):
        cv2.circle(canvas, (x, y), 4, (96, 36, 104), -1, cv2.LINE_AA)
    return canvas


def _stroma(random: Random) -> Pixels:
    canvas, angle = _ground((238, 186, 208), random), random.uniform(0, 180)
    _scatter(canvas, random, 110, (30, 70), (1, 3), (222, 146, 184), angle)
    _scatter(canvas, random, 40, (20, 50), (1, 2), (246, 220, 232), angle)
    _scatter(canvas, random, 16, (8, 13), (2, 3), (118, 72, 146), angle)
    return canvas


def _lymphocytes(random: Random) -> Pixels:
    canvas = _ground((190, 160, 212), random)
    _scatter(canvas, random, 480, (4, 6), (4, 6), (58, 40, 124))
    return canvas


def _necrosis(random: Random) -> Pixels:
    canvas = _ground((218, 112, 142), random)
    _scatter(canvas, random, 90, (6, 18), (5, 12), (228, 134, 158))
    _scatter(canvas, random, 25, (4, 12), (2, 6), (244, 214, 224))
    _scatter(canvas, random, 260, (1, 3), (1, 2), (96, 48, 112))
    return canvas


def _glands(random: Random) -> Pixels:
    canvas = _ground((228, 178, 208), random)
    _scatter(canvas, random, 50, (3, 5), (3, 4), (110, 70, 146))
    for centre in np.array([(56, 56), (168, 56), (56, 168), (168, 168)]) + random.integers(-10, 11, (4, 2)):
        radius = int(random.integers(34, 46))
        cv2.circle(canvas, centre.tolist(), radius, (204, 150, 200), -1, cv2.LINE_AA)
        cv2.circle(canvas, centre.tolist(), radius // 3, (244, 232, 242), -1, cv2.LINE_AA)
        for angle in np.arange(0, 360, 15) + random.uniform(0, 15):
            at = centre + (radius - 7) * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
            cv2.ellipse(canvas, at.astype(int).tolist(), (6, 3), float(angle), 0, 360, (104, 62, 142), -1, cv2.LINE_AA)
    return canvas


KINDS: dict[str, Callable[[Random], Pixels]] = {
    "tumour": _tumour,
    "stroma": _stroma,
    "lymphocytes": _lymphocytes,
    "necrosis": _necrosis,
    "glands": _glands,
}


def _ground(colour: Rgb, random: Random) -> Pixels:
    mottle = cv2.resize(random.normal(0, 6, (10, 10)), (TILE_PX, TILE_PX), interpolation=cv2.INTER_CUBIC)
    return np.asarray(np.clip(np.array(colour) + mottle[..., None], 0, 255), np.uint8)


def _scatter(
    canvas: Pixels,
    random: Random,
    count: int,
    long_px: tuple[int, int],
    short_px: tuple[int, int],
    colour: Rgb,
    angle: float | None = None,
) -> list[list[int]]:
    """Draw about `count` ellipses, and return their centres."""
    centres: list[list[int]] = random.integers(0, TILE_PX, (round(count * random.uniform(0.8, 1.2)), 2)).tolist()
    for centre in centres:
        axes = int(random.integers(*long_px)), int(random.integers(*short_px))
        turn = random.uniform(0, 180) if angle is None else random.normal(angle, 9)
        cv2.ellipse(
            canvas, centre, axes, turn, 0, 360, (np.array(colour) + random.normal(0, 8)).tolist(), -1, cv2.LINE_AA
        )
    return centres
