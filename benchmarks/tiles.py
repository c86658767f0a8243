"""Viewer tiles over a zoom-and-pan path with empty caches, against a plain tile server: as calls, and through HTTP.

All make the same tiles of the same file, and take turns. Times are the processor's, of the process that serves.
"""

import multiprocessing
import socket
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import cv2
import httpx2
import psutil
import uvicorn
from fastapi import FastAPI, Response

from benchmarks.cohorts import register_checked
from benchmarks.scans import Codec, Tile, views, write_scan
from benchmarks.serving import Server, open_laptop
from benchmarks.tiles_plain import plain_tile
from slidesage.slides.deep_zoom import as_jpeg, deep_zoom_tile
from slidesage.slides.reader import Slide

Maker = Callable[[Path, Tile], bytes]

_SCANS: dict[str, tuple[Codec, int, int]] = {
    "JPEG": ("JPEG", 256, 30),
    "JPEG, stored in tiles of 240 px": ("JPEG", 240, 20),
    "JPEG 2000": ("JPEG 2000", 256, 10),
}
"""With how many views of each."""

_open = cache(Slide)


@dataclass(frozen=True)
class Contestant:
    fetch: Callable[[Tile], object]
    clock: Callable[[], float]


def our_tile(path: Path, tile: Tile) -> bytes:
    pixels = deep_zoom_tile(_open(path), *tile)
    assert pixels is not None
    return as_jpeg(pixels)


def race(title: str, contestants: Mapping[str, Contestant], steps: int) -> None:
    """The first is ours. One tile apart from the path opens the slide."""
    path, seconds = list(islice(views(0), steps)), dict.fromkeys(contestants, 0.0)
    for contestant in contestants.values():
        contestant.fetch((12, 0, 0))
    for view in path:
        for name, contestant in contestants.items():
            started = contestant.clock()
            for tile in view:
                contestant.fetch(tile)
            seconds[name] += contestant.clock() - started
    ours, *others = (1000 * total / sum(map(len, path)) for total in seconds.values())
    times = " | ".join(f"{ms:.1f} ms" for ms in (ours, *others))
    print(f"| {title} | {times} | {min(others) / ours:.1f}× | 3× |", flush=True)


def called(make: Maker, path: Path) -> Contestant:
    return Contestant(lambda tile: make(path, tile), time.process_time)


def asked(http: httpx2.Client, address: str, pid: int) -> Contestant:
    return Contestant(
        lambda tile: http.get("{}/{}/{}/{}".format(address, *tile)).raise_for_status(),
        lambda: sum(psutil.Process(pid).cpu_times()[:2]),
    )


@contextmanager
def served(make: Maker, path: Path) -> Iterator[Contestant]:
    """Behind the least that FastAPI and uvicorn can be."""
    with socket.create_server(("127.0.0.1", 0)) as listener, httpx2.Client(trust_env=False) as http:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        (process := multiprocessing.get_context("fork").Process(target=_serve, args=[make, path, listener])).start()
        try:
            yield asked(http, f"http://127.0.0.1:{listener.getsockname()[1]}", process.pid or 0)
        finally:
            process.kill()


def _serve(make: Maker, path: Path, listener: socket.socket) -> None:
    app = FastAPI()

    @app.get("/{level}/{column}/{row}")
    def get_tile(level: int, column: int, row: int) -> Response:
        return Response(make(path, (level, column, row)), media_type="image/jpeg")

    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=600)).run([listener])


def main(others: Mapping[str, Maker]) -> None:
    cv2.setNumThreads(1)
    print(f"| A tile of 512 px | SlideSage | {' | '.join(others)} | Against the fastest | Target |")
    print("|---" * (len(others) + 4) + "|")
    with tempfile.TemporaryDirectory() as temporary:
        site = open_laptop(Path(temporary))
        with Server(site, "--no-workers") as server:
            for number, (title, (codec, stored_px, steps)) in enumerate(_SCANS.items()):
                path = write_scan(Path(temporary, f"{number}.svs"), codec, stored_px)
                (slide_id,) = register_checked(site, path).slide_ids
                with ExitStack() as servers:
                    theirs = {name: servers.enter_context(served(make, path)) for name, make in others.items()}
                    ours = asked(server.http, f"/api/v1/slides/{slide_id}/tiles", server.process.pid)
                    race(f"{title}, through HTTP", {"SlideSage": ours, **theirs}, steps)
                makers = {"SlideSage": our_tile, **others}
                race(title, {name: called(make, path) for name, make in makers.items()}, steps)


if __name__ == "__main__":
    main({"Plain": plain_tile})
