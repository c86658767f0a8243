"""Damage small files of outlines, features and terms at random, and count what their readers do.

Anything but a result or one of our own errors is printed, and makes the exit status 1.
Usage: python -m benchmarks.fuzzing [FILES OF EACH KIND] [SEED]
"""

import json
import random
import re
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import tifffile
from PIL import Image

from benchmarks import readers
from slidesage.concepts.named import SHIPPED, dictionary_json, read_dictionary
from slidesage.errors import SlideSageError
from slidesage.features.importing.convert import import_isolated
from slidesage.outlines.reading import read_drawing

_TOKEN = re.compile(rb'"[^"]*"|[\w.-]+|\[[^][]*\]|<[^<>]*>')
_ODD = [b"", b"null", b"true", b"[]", b"{}", b"[[]]", b'""', b"-1", b"0", b"1e999", b"NaN", b"9" * 400, b'"\\ud800"']
_MASK = np.eye(3, dtype=np.uint8).repeat(6, axis=0).repeat(6, axis=1)
_SQUARE = [[0, 0], [90, 0], [90, 90], [0, 90]]


def damaged(content: bytes, chance: random.Random) -> bytes:
    """Bytes are overwritten, the end is cut off, or a value is swapped for an odd one or for another of the file's."""
    for _ in range(chance.randint(1, 3)):
        at, tokens, kind = chance.randint(0, len(content)), list(_TOKEN.finditer(content)), chance.random()
        if kind < 0.03:
            content = content[:at]
        elif kind < 0.2 or b"\0" in content or not tokens:
            content = content[:at] + chance.randbytes(length := chance.randint(1, 4)) + content[at + length :]
        else:
            old, new = chance.choice(tokens), chance.choice([chance.choice(_ODD), chance.choice(tokens)[0]])
            content = content[: old.start()] + new + content[old.end() :]
    return content


def geojson(path: Path) -> None:
    shapes = [{"type": "MultiPolygon", "coordinates": [[_SQUARE]]}, {"type": "Point", "coordinates": [1, 2]}]
    about = {"name": "a", "classification": {"names": ["b", "c"]}, "metadata": {"source": "predicted"}}
    geometries = [{"type": "GeometryCollection", "geometries": shapes}, {"type": "Polygon", "coordinates": [_SQUARE]}]
    path.write_text(json.dumps({"features": [{"geometry": one, "properties": about} for one in geometries]}))


def dsa(path: Path) -> None:
    elements = [
        {"type": "polyline", "closed": True, "points": _SQUARE, "holes": [[[9, 9], [20, 9], [9, 20]]], "group": "a"},
        {"type": "ellipse", "center": [5, 5, 0], "width": 9, "height": 4, "rotation": 1, "label": {"value": "b"}},
        {"type": "circle", "center": [5, 5, 0], "radius": 3},
    ]
    path.write_text(json.dumps([{"annotation": {"name": "c", "elements": elements}}]))


def aperio(path: Path) -> None:
    def region(kind: int, hole: int, ring: list[list[int]]) -> str:
        vertices = "".join(f'<Vertex X="{x}" Y="{y}"/>' for x, y in ring)
        return f'<Region Id="1" Type="{kind}" NegativeROA="{hole}"><Vertices>{vertices}</Vertices></Region>'

    regions = region(0, 0, _SQUARE) + region(2, 1, [[9, 9], [30, 20]])
    path.write_text(f'<Annotations MicronsPerPixel="0.5"><Annotation Name="a">{regions}</Annotation></Annotations>')


def asap(path: Path) -> None:
    points = "".join(f'<Coordinate Order="{n}" X="{x}" Y="{y}"/>' for n, (x, y) in enumerate(_SQUARE))
    annotation = f'<Annotation Name="a" Type="Polygon" PartOfGroup="b">{points}</Annotation>'
    path.write_text(f'<ASAP_Annotations>{annotation}<Group Name="b"/></ASAP_Annotations>')


def trident(path: Path) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("features", data=np.ones((4, 8), np.float32), chunks=(1, 8)).attrs["encoder"] = "uni_v1"
        file["coords"] = np.array(_SQUARE)
        file["coords"].attrs.update(patch_size=256, patch_size_level0=90, target_magnification=20, level0_width=999)


def read_features(path: Path) -> object:
    return import_isolated(path, path.with_name("imported.h5"))


def read_terms(path: Path) -> object:
    return read_dictionary(path.read_bytes(), path.name)


KINDS: dict[str, tuple[Callable[[Path], object], Callable[[Path], object]]] = {
    "qupath.geojson": (geojson, read_drawing),
    "dsa.json": (dsa, read_drawing),
    "aperio.xml": (aperio, read_drawing),
    "asap.xml": (asap, read_drawing),
    "mask.png": (Image.fromarray(_MASK).save, read_drawing),
    "mask.tiff": (partial(tifffile.imwrite, data=_MASK), read_drawing),
    "dictionary.json": (lambda path: path.write_bytes(dictionary_json(SHIPPED["renal"])), read_terms),
    "terms.csv": (lambda path: path.write_text('note,term\ndead,necrosis\nG3,"tumour, high grade"\n'), read_terms),
    "objects.csv": (partial(readers.objects, count=3), readers.read_objects),
    "features.npy": (lambda path: np.save(path, np.ones((4, 8), np.float32)), read_features),
    "features.h5": (trident, read_features),
}


def outcome(read: Callable[[Path], object], path: Path) -> str:
    try:
        read(path)
    except SlideSageError:
        return "refused"
    except Exception:
        traceback.print_exc(limit=-3)
        return "failed"
    return "read"


def main(files: int = 1000, seed: int = 0) -> bool:
    failed = False
    print("| File | Read | Refused | Failed |\n|---|---|---|---|")
    for name, (write, read) in KINDS.items():
        with tempfile.TemporaryDirectory() as folder:
            write(path := Path(folder, name))
            read(path)
            whole, chance, counts = path.read_bytes(), random.Random(seed), Counter[str]()
            for _ in range(files):
                path.write_bytes(damaged(whole, chance))
                counts[outcome(read, path)] += 1
        print(f"| {name} | {counts['read']:,} | {counts['refused']:,} | {counts['failed']:,} |", flush=True)
        failed |= bool(counts["failed"])
    return failed


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
