"""A drawn imitation of kidney cortex in PAS, with the outline of every structure. Lengths are in microns."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from slidesage.arrays import Floats, Pixels
from slidesage.outlines.classes import KIDNEY
from slidesage.outlines.shapes import Outline, Outlines

Rgb = tuple[int, int, int]
Random = np.random.Generator

ARTERY, TUBULE, SCLEROTIC, GLOMERULUS = (structure.name for structure in KIDNEY.structures)

_GLASS = (243, 243, 243)
_STROMA = (226, 196, 220)
_FIBRE = (176, 140, 200)
_CYTOPLASM = (204, 166, 210)
_MEMBRANE = (168, 62, 150)
_SCAR = (196, 92, 168)
_NUCLEUS = (70, 58, 140)
_MARGIN_UM = 16
_TURN = np.exp(2j * np.pi * np.arange(48) / 48)
_SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Traits:
    """Each from 0 to 1."""

    nuclear_density: float = 0.5
    """In tubules and in open glomeruli."""
    lumen_size: float = 0.5
    """Of tubules and arteries."""
    interstitium: float = 0.5
    """Fibres and cells between the structures, which an encoder sees and morphometry does not."""
    sclerosis: float = 0.5
    """How many of the glomeruli are scarred."""


@dataclass(frozen=True)
class _Blob:
    """Points of the plane are complex numbers."""

    centre: complex
    radius: float
    rim: np.ndarray[tuple[int], np.dtype[np.complex128]]
    """From the centre."""

    def ring(self, share: float = 1.0, inset_um: float = 0.0) -> Floats:
        points = self.centre + self.rim * share * (1 - inset_um / np.abs(self.rim))
        return np.stack([points.real, points.imag], axis=1)


@dataclass(frozen=True)
class _Pen:
    pixels: Pixels
    mpp: float
    random: Random

    def fill(self, ring: Floats, colour: Rgb) -> None:
        points = np.rint((ring / self.mpp - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
        shade = np.add(colour, self.random.normal(0, 1 if colour == _GLASS else 4))
        cv2.fillPoly(self.pixels, [points], shade.tolist(), cv2.LINE_8, _SUBPIXEL_BITS)

    def spot(self, centre: complex, long_um: float, short_um: float, colour: Rgb, along: complex | None = None) -> None:
        direction = along / abs(along) if along else np.exp(2j * np.pi * self.random.random())
        points = centre + direction * (long_um * _TURN[::3].real + 1j * short_um * _TURN[::3].imag)
        self.fill(np.stack([points.real, points.imag], axis=1), colour)

    def around(self, blob: _Blob, count: int, inset_um: float) -> Iterator[complex]:
        """Offsets from the centre, evenly spaced just inside the rim."""
        steps = (np.arange(count) / max(count, 1) + self.random.random()) % 1
        return (point * (1 - inset_um / abs(point)) for point in blob.rim[(steps * len(_TURN)).astype(int)].tolist())

    def within(self, blob: _Blob, share: float, count: int) -> Iterator[complex]:
        """Points spread like a sunflower's seeds, so that few spots on them touch."""
        seeds = np.arange(count) + 0.5
        steps = (seeds * 0.381966 + self.random.random()) % 1
        yield from blob.centre + blob.rim[(steps * len(_TURN)).astype(int)] * share * np.sqrt(seeds / count)


def draw_cortex(traits: Traits, random: Random, side_um: float = 512, mpp: float = 0.5) -> tuple[Pixels, Outlines]:
    """A square of tissue on glass, all of it marked complete. One seed gives the same tissue at any scale."""
    side_px = round(side_um / mpp)
    pen = _Pen(np.full((side_px, side_px, 3), _GLASS, np.uint8), mpp, random)
    blobs = _layout(traits, random, side_um)
    _interstitium(replace(pen, random=random.spawn(1)[0]), traits, side_um)  # So that it changes nothing else.
    objects, numbers = [], Counter[str]()
    for label, blob in blobs:
        pen.fill(blob.ring(inset_um=-0.8), _MEMBRANE)  # Beyond the outline, so that no stroma is measured.
        _PAINTERS[label](pen, blob, traits)
        numbers[label] += 1
        objects.append(Outline(f"{label} #{numbers[label]}", label, shapely.Polygon((blob.ring() / mpp).round(2))))
    grain = cv2.resize(random.normal(0, 3, (round(side_um),) * 2).astype(np.float32), (side_px, side_px))
    blurred = cv2.GaussianBlur(pen.pixels, (0, 0), 0.35 / mpp)
    pixels = np.asarray(cv2.add(blurred, cv2.merge([grain] * 3), dtype=cv2.CV_8U), np.uint8)
    return pixels, Outlines(tuple(_PAINTERS), tuple(objects), (shapely.box(0, 0, side_px, side_px),))


def _layout(traits: Traits, random: Random, side_um: float) -> list[tuple[str, _Blob]]:
    """The large structures first, and then tubules wherever one fits. Many touch."""
    fields = (side_um / 512) ** 2
    glomeruli = max(2, round(4 * fields))
    scarred = int(np.floor(glomeruli * (0.1 + 0.6 * traits.sclerosis) + random.random()))
    wanted = [
        *[(GLOMERULUS, 44, 56)] * (glomeruli - scarred),
        *[(SCLEROTIC, 32, 42)] * scarred,
        *[(ARTERY, 22, 32)] * max(1, round(2 * fields)),
        *[(TUBULE, 18, 27)] * round(42 * fields),
    ]
    placed: list[tuple[str, _Blob]] = []
    for label, least, most in wanted:
        radius = random.uniform(least, most)
        if (edge := _MARGIN_UM + 1.2 * radius) > side_um / 2:
            continue
        tries = random.uniform(edge, side_um - edge, (60, 2)) @ np.array([1, 1j])
        centres, radii = np.array([b.centre for _, b in placed]), np.array([b.radius for _, b in placed])
        gaps = (np.abs(tries[:, None] - centres) - radii - radius).min(axis=1, initial=side_um)
        if (gaps >= 0).any():
            best = np.argmin(np.where(gaps >= 0, gaps, np.inf)) if label == TUBULE else np.argmax(gaps >= 0)
            placed.append((label, _blob(complex(tries[best]), radius, random)))
    return placed


def _blob(centre: complex, radius: float, random: Random) -> _Blob:
    """Dented from a circle, never beyond it, so that neighbours do not overlap."""
    waves = sum(
        depth * random.random() * np.real(_TURN**n * random.choice(_TURN)) for n, depth in ((2, 0.12), (3, 0.04))
    )
    return _Blob(centre, radius, radius * _TURN * (1 + waves - np.max(waves)))


def _interstitium(pen: _Pen, traits: Traits, side_um: float) -> None:
    near, far = _MARGIN_UM, side_um - _MARGIN_UM
    red, green, blue = np.add(_STROMA, traits.interstitium * np.array((-36, -14, 0))).astype(int).tolist()
    pen.fill(np.array([(near, near), (far, near), (far, far), (near, far)]), (red, green, blue))
    for per_mm2, long_um, short_um, colour in ((2600, 11, 0.8, _FIBRE), (3400, 2.4, 2.2, _NUCLEUS)):
        count = round(per_mm2 * (0.08 + traits.interstitium) * (side_um / 1000) ** 2)
        for x, y in pen.random.uniform(near + long_um, far - long_um, (count, 2)).tolist():
            pen.spot(complex(x, y), long_um, short_um, colour)


def _tubule(pen: _Pen, blob: _Blob, traits: Traits) -> None:
    pen.fill(blob.ring(inset_um=1.3), _CYTOPLASM)
    lumen = 0.14 + 0.38 * traits.lumen_size + pen.random.uniform(-0.04, 0.04)
    pen.fill(blob.ring(lumen + 0.07), _SCAR)
    pen.fill(blob.ring(lumen), _GLASS)
    count = round(blob.radius * (0.12 + 0.42 * traits.nuclear_density) + pen.random.uniform(-1, 1))
    for offset in pen.around(blob, count, inset_um=5):
        pen.spot(blob.centre + offset, pen.random.uniform(2.5, 3.1), 2.3, _NUCLEUS)


def _glomerulus(pen: _Pen, blob: _Blob, traits: Traits) -> None:
    pen.fill(blob.ring(inset_um=1.6), _GLASS)
    pen.fill(blob.ring(0.86), _SCAR)
    for centre in pen.within(blob, 0.8, round(blob.radius**2 / 60)):
        pen.spot(centre, pen.random.uniform(3.5, 5), 3, _GLASS)
    for centre in pen.within(blob, 0.8, round(blob.radius**2 * (0.005 + 0.016 * traits.nuclear_density))):
        pen.spot(centre, pen.random.uniform(2.4, 3.2), 2.2, _NUCLEUS)


def _sclerotic(pen: _Pen, blob: _Blob, traits: Traits) -> None:
    pen.fill(blob.ring(inset_um=2), _SCAR)
    for centre in pen.within(blob, 0.75, 14):
        pen.spot(centre, pen.random.uniform(4, 8), 2.5, _MEMBRANE)
    for centre in pen.within(blob, 0.8, int(pen.random.integers(2, 6))):
        pen.spot(centre, 2.6, 1.8, _NUCLEUS)


def _artery(pen: _Pen, blob: _Blob, traits: Traits) -> None:
    lumen = 0.18 + 0.25 * traits.lumen_size
    for layer, share in enumerate(np.linspace(0.94, lumen + 0.06, 6).tolist()):
        pen.fill(blob.ring(share), _MEMBRANE if layer % 2 else _CYTOPLASM)
    pen.fill(blob.ring(lumen), _GLASS)
    for offset in pen.around(blob, int(pen.random.integers(5, 8)), inset_um=0.28 * blob.radius):
        pen.spot(blob.centre + offset, 4.5, 1.4, _NUCLEUS, along=1j * offset)


_PAINTERS: dict[str, Callable[[_Pen, _Blob, Traits], None]] = {
    ARTERY: _artery,
    TUBULE: _tubule,
    SCLEROTIC: _sclerotic,
    GLOMERULUS: _glomerulus,
}
