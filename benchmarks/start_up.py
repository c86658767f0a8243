"""How long until the help is printed, the server answers, and the first screen shows its list of cohorts."""

import resource
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.serving import COMMAND, Server, browsing, call, open_laptop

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


def main(folder: Path) -> None:
    print(f"| | Median of {_RUNS} | Slowest | Target | |\n|---|---|---|---|---|")
    helps = [help_s() for _ in range(_RUNS)]
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) / _RUNS
    show("`slidesage --help`", helps, 0.5, f"{spent:.2f} s of processor time")
    site, ready, first, again = open_laptop(folder), [], [], []
    for _ in range(_RUNS):
        server = Server(site)
        started = time.perf_counter()
        with server:
            ready.append(time.perf_counter() - started)
            spent = server.processor_s
            call(server.http, "POST", "/cohorts", json={"name": "Kidney"})
            with browsing(server.http) as page:
                page.add_init_script(_SHOWN)
                page.goto("/")
                first.append(page.evaluate("shown"))
                fetched = page.evaluate(_FETCHED)
                page.goto("/")
                again.append(page.evaluate("shown"))
    show("`slidesage serve`, until it answers", ready, 5, f"{spent:.2f} s of processor time")
    show("The first screen, with an empty cache, as the workers start", first, 1, f"{fetched / 1000:.0f} kB")
    show("The same again", again, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
