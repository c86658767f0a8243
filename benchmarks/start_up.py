"""How long until the help is printed, the server answers, and the first screen shows its list of cohorts."""

import resource
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.serving import COMMAND, Server, browsing, call, open_laptop
from slidesage_backend.jobs.tables import QUEUES

_RUNS = 3
_SHOWN = """
    window.shown = new Promise((done) => new MutationObserver((_, observer) => {
        if (!document.querySelector("main a[href^='/cohorts/']")) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000)));
    }).observe(document, { subtree: true, childList: true }));
"""
_FETCHED = "performance.getEntriesByType('resource').reduce((sum, { transferSize }) => sum + transferSize, 0)"


def show(title: str, seconds: list[float], target_s: float, note: str = "") -> None:
    print(f"| {title} | {median(seconds):.2f} s | {max(seconds):.2f} s | {target_s} s | {note} |", flush=True)


def help_s() -> float:
    started = time.perf_counter()
    subprocess.run([*COMMAND, "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def first_screen_s(page: Page) -> float:
    page.add_init_script(_SHOWN)
    page.goto("/")
    return float(page.evaluate("shown"))


def main(folder: Path) -> None:
    print(f"| | Median of {_RUNS} | Slowest | Target | |\n|---|---|---|---|---|")
    helps = [help_s() for _ in range(_RUNS)]
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) / _RUNS
    show("`slidesage --help`", helps, 0.5, f"{spent:.2f} s of processor time")
    site, ready, early, first, again = open_laptop(folder), [], [], [], []
    for _ in range(_RUNS):
        server = Server(site)
        started = time.perf_counter()
        with server:
            ready.append(time.perf_counter() - started)
            spent = server.processor_s
            call(server.http, "POST", "/cohorts", json={"name": "Kidney"})
            with browsing(server.http) as page:
                early.append(first_screen_s(page))
            while len(call(server.http, "GET", "/operations")["workers"]) < len(QUEUES):
                time.sleep(0.5)
            with browsing(server.http) as page:
                first.append(first_screen_s(page))
                fetched = page.evaluate(_FETCHED)
                again.append(first_screen_s(page))
    show("`slidesage serve`, until it answers", ready, 5, f"{spent:.2f} s of processor time")
    show("The first screen, with an empty cache", first, 1, f"{fetched / 1000:.0f} kB")
    show("The same again", again, 1)
    show("With an empty cache, while the workers are still starting", early, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
