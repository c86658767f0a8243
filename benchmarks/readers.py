"""Processor time and memory of the readers of outlines, features and morphometry tables.

Each reads a file of the usual size, one ten times as large, and one past a limit, each in a process of its own
that may take no more than 1.5 GB.
"""

import json
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import psutil
from PIL import Image

from slidesage.concepts.dictionary import read_lines
from slidesage.errors import SlideSageError
from slidesage.features.importing import convert
from slidesage.morphometry.importing import tables
from slidesage.outlines.reading import read_drawing

_CAP_BYTES = 1_500_000_000
_TURN = np.linspace(0, 2 * np.pi, 100, endpoint=False)
_RING = np.stack([np.cos(_TURN), np.sin(_TURN)], axis=1) * 40


def rings(count: int) -> list[list[list[float]]]:
    return [(_RING + 100 * np.array(divmod(n, 150)) + 100).round(1).tolist() for n in range(count)]


def geojson(path: Path, count: int) -> None:
    path.write_text(json.dumps([{"geometry": {"type": "Polygon", "coordinates": [ring]}} for ring in rings(count)]))


def dsa(path: Path, count: int) -> None:
    path.write_text(json.dumps({"elements": [{"type": "polyline", "points": ring} for ring in rings(count)]}))


def aperio(path: Path, count: int) -> None:
    """One outline, and the rest as holes in it, which is the dearest case."""

    def region(ring: list[list[float]], hole: int) -> str:
        vertices = "".join(f'<Vertex X="{x}" Y="{y}"/>' for x, y in ring)
        return f'<Region NegativeROA="{hole}"><Vertices>{vertices}</Vertices></Region>'

    regions = region((_RING * 1000).tolist(), 0) + "".join(region(ring, 1) for ring in rings(count))
    path.write_text(f"<Annotations><Annotation><Regions>{regions}</Regions></Annotation></Annotations>")


def mask(path: Path, count: int) -> None:
    disc = np.hypot(*np.indices((30, 30)) - 15) < 12
    Image.fromarray(np.tile(disc, (count // 100, 100)).astype(np.uint8)).save(path, "PNG")


def features(path: Path, count: int) -> None:
    with h5py.File(path, "w") as file:
        file["features"] = np.ones((count, 768), np.float32)
        file["coords"] = 256 * np.transpose(np.divmod(np.arange(count), 300))


def objects(path: Path, count: int) -> None:
    values = ",".join(f"{value:.3f}" for value in np.random.default_rng(0).uniform(0, 999, 72))
    header = "slide,object," + ",".join(f"feature_{number}" for number in range(72))
    path.write_text("\n".join([header, *(f"s{row % 50},{row},{values}" for row in range(count))]))


def many_vertices(path: Path) -> None:
    path.write_text('{"type": "Polygon", "coordinates": [[' + "[1,2]," * 30_000_000 + "[1,2]]]}")


def many_outlines(path: Path) -> None:
    path.write_text("<Annotations>" + '<Region Id="1"/>' * 2_000_000 + "</Annotations>")


def many_bytes(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(10**10)


def many_pixels(path: Path) -> None:
    Image.new("1", (20_000, 20_000)).save(path, "PNG")


def many_patches(path: Path) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("features", (10**9, 768), np.float32, chunks=(1, 768))


def read_features(path: Path) -> object:
    return convert.import_features(path, path.with_name("imported.h5"))


def read_objects(path: Path) -> object:
    return tables.import_features({path.name: path.read_bytes()})


def cost(read: Callable[[Path], object], path: Path) -> str:
    """Memory is the growth of the peak, as Linux counts it."""
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + _CAP_BYTES,) * 2)
    before, started, outcome = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time(), "read"
    try:
        read(path)
    except SlideSageError:
        outcome = "refused"
    grown_mb = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1e3
    return f"{path.stat().st_size / 1e6:,.0f} MB {outcome} in {time.process_time() - started:.2f} s, {grown_mb:.0f} MB"


def measured(write: Callable[[Path], None], read: Callable[[Path], object]) -> str:
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as writer,
        ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as reader,
    ):
        writer.submit(write, path := Path(folder, "file.h5" if read is read_features else "file")).result()
        return reader.submit(cost, read, path).result()


def main() -> None:
    growing = {
        "outlines as GeoJSON": (geojson, read_drawing, 2_000),
        "outlines as Digital Slide Archive JSON": (dsa, read_drawing, 2_000),
        "holes as Aperio XML": (aperio, read_drawing, 1_000),
        "outlines as a mask": (mask, read_drawing, 2_000),
        "patches of 768 features": (features, read_features, 10_000),
        "objects of 72 features": (objects, read_objects, 5_000),
    }
    print("| Input | Usual size | Ten times that |\n|---|---|---|")
    for title, (write, read, usual) in growing.items():
        both = (measured(partial(write, count=count), read) for count in (usual, 10 * usual))
        print(f"| {usual:,} {title} | {' | '.join(both)} |", flush=True)
    past: dict[str, tuple[Callable[[Path], None], Callable[[Path], object]]] = {
        "30 million vertices": (many_vertices, read_drawing),
        "2 million outlines": (many_outlines, read_drawing),
        "10 GB as outlines": (many_bytes, read_drawing),
        "10 GB as terms": (many_bytes, read_lines),
        "A mask of 400 million pixels": (many_pixels, read_drawing),
        "1,000 million patches declared": (many_patches, read_features),
    }
    print("\n| Past a limit | |\n|---|---|")
    for title, (write_past, read_past) in past.items():
        print(f"| {title} | {measured(write_past, read_past)} |", flush=True)


if __name__ == "__main__":
    main()
