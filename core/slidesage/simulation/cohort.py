"""A simulated cohort as a user would bring it: slides, an outcome table, and example images of each concept."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from slidesage.arrays import Pixels
from slidesage.concepts.examples import find_examples, read_example
from slidesage.errors import ConceptError
from slidesage.figures.spreadsheets import Rows, as_csv
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.progress import Progress, unwatched
from slidesage.resampling import percentiles
from slidesage.simulation import drawing
from slidesage.simulation.planted import Planted, plant
from slidesage.simulation.slide_files import write_slide
from slidesage.slides.reader import resized

PATIENTS = 120
PATCHES = 25
MAPPING = ColumnMapping("patient", "months", "died", ("1",), time_unit="months")

_EXAMPLES = 20
_DRAWN = 40
_GLASS = 243


@dataclass(frozen=True)
class Tiles:
    """Where tissue comes from. Tiles are taken to be at 20×."""

    kinds: list[str]
    side_px: int
    for_slide: Callable[[str, np.random.Generator], Pixels]
    examples: Callable[[str], list[Pixels]]
    """None of these appears on a slide."""

    @property
    def adverse(self) -> str:
        return next(
            (k for k in ("necrosis", "debris") if k in self.kinds), next(k for k in self.kinds if k != self.favourable)
        )

    @property
    def favourable(self) -> str:
        return (
            "lymphocytes"
            if "lymphocytes" in self.kinds
            else next(k for k in self.kinds if k not in ("necrosis", "debris"))
        )


def drawn_tiles() -> Tiles:
    kinds = list(drawing.KINDS)

    @cache
    def tile(kind: str, number: int) -> Pixels:
        return drawing.draw_tile(kind, np.random.default_rng([kinds.index(kind), number]))

    def for_slide(kind: str, random: np.random.Generator) -> Pixels:
        return np.rot90(tile(kind, _EXAMPLES + int(random.integers(_DRAWN))), int(random.integers(4)))

    return Tiles(kinds, drawing.TILE_PX, for_slide, lambda kind: [tile(kind, number) for number in range(_EXAMPLES)])


def real_tiles(folder: Path) -> Tiles:
    """From a sub-folder of images for each kind of tissue."""
    files = find_examples(folder)
    if len(files) < 3 or min(map(len, files.values())) < 4:
        raise ConceptError(f"'{folder.name}' needs at least three sub-folders with at least four tiles each.")
    held_out = {kind: paths[:: max(2, len(paths) // _EXAMPLES)][:_EXAMPLES] for kind, paths in files.items()}
    rest = {kind: sorted(set(paths) - set(held_out[kind])) for kind, paths in files.items()}
    first = next(iter(files.values()))[0]
    side = len(read_example(first, first.name))

    def read(path: Path) -> Pixels:
        return resized(read_example(path, path.name), side, side)

    def for_slide(kind: str, random: np.random.Generator) -> Pixels:
        return read(rest[kind][random.integers(len(rest[kind]))])

    return Tiles(list(files), side, for_slide, lambda kind: [read(path) for path in held_out[kind]])


def simulate_cohort(
    folder: Path,
    tiles: Tiles,
    patients: int = PATIENTS,
    patches: int = PATCHES,
    seed: int = 0,
    progress: Progress = unwatched,
    effect: tuple[str, str] | None = None,
) -> None:
    """Write `slides/`, `outcomes.csv` and `concepts/`. `effect` names other adverse and favourable kinds."""
    random = np.random.default_rng(seed)
    adverse, favourable = map(tiles.kinds.index, effect or (tiles.adverse, tiles.favourable))
    planted = plant(patients, patches, len(tiles.kinds), adverse, favourable, random)
    names = [f"SIM-{number:03}" for number in range(1, patients + 1)]
    (folder / "slides").mkdir(parents=True)
    for done, (name, kinds) in enumerate(zip(names, planted.kinds, strict=True), 1):
        pixels = _section([tiles.for_slide(tiles.kinds[kind], random) for kind in np.sort(kinds)], random)
        write_slide(folder / "slides" / f"{name}.tiff", pixels, drawing.TILE_MPP, (1, 2, 8))
        progress(done / patients)

    (folder / "outcomes.csv").write_bytes(as_csv(_table(names, planted, random)))
    for kind in tiles.kinds:
        (folder / "concepts" / kind).mkdir(parents=True)
        for number, example in enumerate(tiles.examples(kind)):
            Image.fromarray(example).save(folder / "concepts" / kind / f"{number:02}.jpg", quality=90)


def _table(names: list[str], planted: Planted, random: np.random.Generator) -> Rows:
    """The stage knows part of what the slides do. Age and site mean nothing."""
    noisy = percentiles(planted.log_hazard + random.normal(0, 2, len(names)))
    columns = {
        "patient": names,
        "months": planted.survival.time.tolist(),
        "died": planted.survival.event.astype(int).tolist(),
        "stage": [("I", "II", "III")[int(3 * share)] for share in noisy],
        "age": random.integers(45, 85, len(names)).tolist(),
        "site": [f"Site {'ABCDE'[site]}" for site in random.permutation(len(names)) % 5],
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _section(tiles: list[Pixels], random: np.random.Generator) -> Pixels:
    """The tiles as a roundish piece of tissue on glass, laid around its centre so that like lies beside like."""
    side, cells = len(tiles[0]), math.ceil(math.sqrt(len(tiles)) * 1.2) + 2
    position = np.indices((cells, cells)).reshape(2, -1).T
    offset = position - (cells - 1) / 2
    inside = np.argsort(np.hypot(*offset.T) + random.uniform(0, 0.7, len(position)))[: len(tiles)]
    around = (np.arctan2(*offset[inside].T) + random.uniform(0, 2 * np.pi)) % (2 * np.pi)
    canvas = np.full((cells * side, cells * side, 3), _GLASS, np.uint8)
    for tile, (top, left) in zip(tiles, position[inside[np.argsort(around)]] * side, strict=True):
        canvas[top : top + side, left : left + side] = tile
    return canvas
