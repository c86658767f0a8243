"""Processor time and memory of reading slides: at the usual size, at ten times that, and past each limit.

    python -m benchmarks.slides [PART]...

The parts are `tiles`, `growth` and `limits`. Each figure comes from a process of its own.
"""

import multiprocessing
import os
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import cast

import rasterio  # type: ignore[import-untyped]  # noqa: F401 (loading it is no part of the cost of a file)

from benchmarks.large_slides import write_declaring, write_repeated_strips, write_repeated_tiles
from benchmarks.readers import cost
from slidesage.arrays import Pixels
from slidesage.progress import unwatched
from slidesage.slides.archives import unpack
from slidesage.slides.checking import check_here
from slidesage.slides.deep_zoom import TILE_PX, as_jpeg, deep_zoom_tile
from slidesage.slides.reader import Slide

_PYRAMID = (1, 4, 16, 64)
Use = Callable[[Path], object]


def measured(write: Use, read: Use, name: str = "a.tif") -> str:
    fork = multiprocessing.get_context("fork")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, fork) as writer:
        writer.submit(write, path := Path(folder, name)).result()
        with ProcessPoolExecutor(1, fork) as reader:
            return reader.submit(cost, read, path).result()


def check(path: Path) -> None:
    check_here(path, path.with_name("pyramid"), unwatched)


def extract(path: Path) -> None:
    unpack(path, path.with_name("unpacked"))


def with_pyramid(path: Path, megapixels: int) -> None:
    write_repeated_tiles(path, 50_000, 20 * megapixels, _PYRAMID)


def one_level(path: Path, megapixels: int) -> None:
    write_repeated_tiles(path, 10_000, 100 * megapixels)


def strips(path: Path, megapixels: int) -> None:
    write_repeated_strips(path, 10_000, 100 * megapixels)


def archive(path: Path, files: int, size_bytes: int = 100_000) -> None:
    content = os.urandom(size_bytes)
    with zipfile.ZipFile(path, "w") as packed:
        for number in range(files):
            packed.writestr(f"{number}.dcm", content)


def swelling(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed, packed.open("a.svs", "w") as file:
        for _ in range(110):
            file.write(bytes(10**7))


def many_bytes(path: Path) -> None:
    os.truncate(write_repeated_tiles(path, 256, 256), 101 * 10**9)


def tiles() -> None:
    print("| 100,000 × 80,000 px | Processor time |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = write_repeated_tiles(Path(folder, "a.tif"), 100_000, 80_000, _PYRAMID)
        started, slide = time.process_time(), Slide(path)
        print(f"| Opening it | {1000 * (time.process_time() - started):.0f} ms |")
        for level in range(9, 18):
            started, middle = time.process_time(), 40_000 // 2 ** (17 - level) // TILE_PX
            as_jpeg(cast(Pixels, deep_zoom_tile(slide, level, middle, middle)))
            print(f"| A tile at 1:{2 ** (17 - level)} | {1000 * (time.process_time() - started):.0f} ms |")


def growth() -> None:
    print("| First open or unpacking | Usual size | Ten times that |\n|---|---|---|")
    for title, write, read, name, usual in (
        ("million pixels with a pyramid", with_pyramid, check, "a.tif", 2_000),
        ("million pixels in one level", one_level, check, "a.tif", 40),
        ("million pixels in strips", strips, check, "a.tif", 20),
        ("files in a zip", archive, extract, "a.zip", 100),
    ):
        both = (measured(partial(_write, write, size), read, name) for size in (usual, 10 * usual))
        print(f"| {usual:,} {title} | {' | '.join(both)} |", flush=True)


def _write(write: Callable[[Path, int], None], size: int, path: Path) -> None:
    write(path, size)


def limits() -> None:
    print("| Past a limit | |\n|---|---|")
    past: dict[str, tuple[Use, Use, str]] = {
        "A slide of 101 GB": (many_bytes, check, "a.tif"),
        "600,000 px square": (partial(write_declaring, width=600_000, height=600_000, tiled=True), check, "a.tif"),
        "150,000 px square in strips": (partial(write_declaring, width=150_000, height=150_000), check, "a.tif"),
        "A zip of 200,000 files": (partial(archive, files=200_000, size_bytes=0), extract, "a.zip"),
        "A zip of 1.1 GB of zeros": (swelling, extract, "a.zip"),
    }
    for title, how in past.items():
        print(f"| {title} | {measured(*how)} |", flush=True)


if __name__ == "__main__":
    for part in (tiles, growth, limits):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
            print()
