"""Every feature through REST, the browser, the command line and the library, on a small cohort and a large one.

Usage: breadth.py [SMALL LARGE [FOLDER]], in patients. A folder keeps the cohorts, and gets a picture of each screen.
The encoder is tiny, so that the times are of all that surrounds it. The slowest of each interface come first.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page, Request
from sqlalchemy import func, select

from benchmarks.serving import COMMAND, Server, browsing
from slidesage.explain import explain
from slidesage.simulation.biopsies import simulate_biopsies
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.jobs.tables import Job
from slidesage_backend.site import Site
from slidesage_cli.opening import open_site
from tests.support.api import Api
from tests.support.furnished import furnish, value_of
from tests.support.tiny_encoder import write_tiny_encoder

_SHOWN = 12
_COHORT = "/cohorts/{cohort_id}"
_ANALYSIS, _FUSION = _COHORT + "/analyses/{analysis_id}", _COHORT + "/morphometry/fusions/{fusion_id}"
_SCREENS = (
    *("/", "/models", "/bin", "/server", "/audit-log", "/studies/new", "/studies/{study_id}"),
    *(f"{_COHORT}/{part}" for part in ("slides", "outcomes", "outcomes/{outcome_set_id}", "analyses", "analyses/new")),
    *(f"{_COHORT}/{part}" for part in ("morphometry", "morphometry/fusions/new", "slides/{slide_id}", "purge")),
    *(_ANALYSIS, _ANALYSIS + "/patient?name=BX-001", _FUSION),
)
_QUIET_S = 0.3


class Clock:
    """Seconds by interface and by what was done."""

    def __init__(self) -> None:
        self.seconds = defaultdict[str, dict[str, float]](dict)

    @contextmanager
    def timing(self, interface: str, what: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[interface][what] = time.perf_counter() - started


def after_the_jobs(site: Site, condition: Callable[[], object]) -> None:
    def is_busy() -> bool:
        with site.reading() as db:
            return db.scalar(select(Job.id).where(Job.state.in_(("queued", "running")))) is not None

    while is_busy() or not condition():
        time.sleep(0.2)


def time_jobs(clock: Clock, site: Site) -> None:
    with site.reading() as db:
        for kind, seconds in db.execute(select(Artifact.kind, func.sum(Artifact.seconds)).group_by(Artifact.kind)):
            clock.seconds["Jobs, all of a kind together"][kind] = seconds


def time_routes(clock: Clock, api: Any, values: dict[str, Any]) -> None:
    """The first request of each that reads."""
    for address, methods in api.http.get("/api/openapi.json").json()["paths"].items():
        if "get" in methods and "/sso/" not in (path := address.removeprefix("/api/v1")):
            given: dict[str, dict[str, Any]] = {"path": {}, "query": {}}
            for parameter in filter(lambda one: one.get("required"), methods["get"].get("parameters", [])):
                given[parameter["in"]][parameter["name"]] = value_of(values, path, parameter["name"])
            answer = api.http.get(address.format(**given["path"]), params=given["query"])
            if answer.is_success:
                clock.seconds["REST"][path] = answer.elapsed.total_seconds()
            else:
                print(f"Not timed: {path} answers {answer.status_code}.", file=sys.stderr)


def time_screens(clock: Clock, page: Page, values: dict[str, Any], pictures: Path) -> None:
    """Each screen from its address, and each of its tabs from a click, until the last answer has been drawn."""
    waiting, answered = set[Request](), [0.0]

    def ended(request: Request) -> None:
        waiting.discard(request)
        answered[0] = time.perf_counter()

    def settled(what: str, started: float) -> None:
        while True:
            asked = time.perf_counter()
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
            if waiting or time.perf_counter() - asked > 0.1 or answered[0] < started:
                answered[0] = time.perf_counter()
            elif time.perf_counter() - answered[0] > _QUIET_S:
                break
        clock.seconds["Browser"][what] = answered[0] - started
        page.screenshot(path=pictures / f"{len(clock.seconds['Browser']):02}.png")

    page.on("request", waiting.add)
    page.on("requestfinished", ended)
    page.on("requestfailed", ended)
    for screen in _SCREENS:
        started = time.perf_counter()
        page.goto(screen.format(**values))
        settled(screen, started)
        for title in page.get_by_role("tab", selected=False).all_inner_texts():
            if (tab := page.get_by_role("tab", name=title, exact=True)).count() == 1:
                started = time.perf_counter()
                tab.dispatch_event("click")
                settled(f"{screen}: {title}", started)


def time_commands(clock: Clock, folder: Path, biopsies: Path, encoder: Path, site: Site) -> None:
    slides, table = biopsies / "slides", biopsies / "outcomes.csv"
    outcomes = "--outcomes", table, "--time", "months", "--event", "eskd"
    commands: dict[str, tuple[object, ...]] = {
        "inspect, a slide": (slides / "BX-001.tiff",),
        "inspect, a table": (*outcomes[1:], "--against", slides),
        "embed": (slides, "--encoder", encoder, "--out", "features"),
        "run, on features": ("features", *outcomes, "--quick", "--out", "run"),
        "run, again": ("features", *outcomes, "--quick", "--out", "run"),
        "morphometry": (slides, "--outlines", biopsies / "outlines", "--out", "measured"),
        "fuse": ("--features", "features", "--morphometry", "measured/objects.csv", *outcomes, "--out", "fused"),
        "backup": ("backups", "--data-dir", site.root),
        "doctor": ("--data-dir", site.root),
    }
    for what, arguments in commands.items():
        with clock.timing("Command line", what):
            command = [*COMMAND, what.partition(",")[0], *map(str, arguments)]
            if (ended := subprocess.run(command, cwd=folder, capture_output=True, text=True)).returncode:
                sys.exit(ended.stderr)


def time_library(clock: Clock, patients: int) -> None:
    """Its other calls are what the jobs run."""
    random = np.random.default_rng(0)
    features = [random.standard_normal((2000, 512), np.float32)] * patients
    attention = [random.dirichlet(np.ones(2000)) for _ in features]
    concepts = {f"concept {number}": random.normal(size=512) for number in range(25)}
    with clock.timing("Library", "explain, 25 concepts in bags of 2,000 × 512"):
        explain(features, attention, random.normal(size=patients), concepts)


def measure(kept: Path, patients: int, encoder: Path) -> Clock:
    biopsies, folder, clock = kept / f"biopsies-{patients}", kept / f"work-{patients}", Clock()
    if not (biopsies / "outcomes.csv").exists():
        simulate_biopsies(biopsies, patients, side_um=384, seed=patients)
    shutil.rmtree(folder, ignore_errors=True)
    (inbox := folder / "inbox").mkdir(parents=True)
    site = open_site(data_dir=folder / "data", models_dir=encoder.parent)
    with Server(site, "--slides", str(inbox)) as server:
        api = Api(server.http, server.token, partial(after_the_jobs, site), site)
        api.post("/account/tokens", name="Benchmark")
        with clock.timing("Jobs, all of a kind together", "All, and the requests that start them"):
            values = furnish(api, inbox, biopsies, encoder)
        time_jobs(clock, site)
        time_routes(clock, api, values)
        with browsing(server.http) as page:
            time_screens(clock, page, values, folder / "screens")
    time_commands(clock, folder, biopsies, encoder, site)
    time_library(clock, patients)
    return clock


def main(kept: Path, sizes: list[int]) -> None:
    encoder = write_tiny_encoder(kept / "models/tiny")
    small, large = (measure(kept, patients, encoder).seconds for patients in sizes)
    for interface, times in large.items():
        print(f"\n| {interface}: the slowest of {len(times)} | {sizes[0]} patients | {sizes[1]} |\n|---|---|---|")
        for what in sorted(times, key=times.__getitem__, reverse=True)[:_SHOWN]:
            print(f"| {what} | {small[interface].get(what, np.nan):.2f} s | {times[what]:.2f} s |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[3] if sys.argv[3:] else temporary).resolve(), list(map(int, sys.argv[1:3] or (30, 500))))
